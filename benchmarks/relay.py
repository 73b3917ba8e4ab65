"""Server CPU for each stored and relayed tag, against a baseline: python -m benchmarks relay

The same simulated players play the Channels tutorial's design (`relay_baseline`), Earmark on
PostgreSQL and Redis, and Earmark on SQLite, each with one web process. The CPU is that of the web
process, Redis and every PostgreSQL process. No worker runs, since the baseline trains and assesses
nothing. A ratio is the baseline's CPU over Earmark's.
"""

import argparse
import asyncio
import json
import os
import sys
from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import Any

from benchmarks.crowd_site import Site, large_site, scratch_folder, small_site
from benchmarks.relay_baseline.site import baseline_site
from earmark.site import open_site
from game.simulation.crowd import simulate, usual_ramp
from game.simulation.process import run_alone
from game.simulation.script import Manner, Script
from game.simulation.tally import Tally

TAGS_IN_A_HEAVY_ROUND = 20
HEAVY_PACE = 1.0
# From the last arrival until everyone is in a round.
SETTLE_SECONDS = 4
# A server that takes longer at the 99th percentile is not keeping up.
KEEPING_UP_MS = 1000
BASELINE_TAGS = "SELECT audio, text FROM relay_baseline_tag"
EARMARK_TAGS = (
    "SELECT l.token, a.text FROM tagging_annotation a"
    " JOIN tagging_listening l ON l.id = a.listening_id"
)


class Talkative(Script):
    def words(self, file: str, rng: Random) -> list[str]:
        return rng.sample(self.vocabulary, TAGS_IN_A_HEAVY_ROUND)


@dataclass(frozen=True)
class Load:
    script: Script
    players: int
    seconds: float
    # Whether signing in, pairing and the first deal are counted.
    with_arrivals: bool


async def measure(site: Site, load: Load, tags_query: str) -> dict[str, Any]:
    def stored() -> Counter[tuple[str, str]]:
        rows = site.command.rows(tags_query)
        return Counter((str(token).replace("-", ""), text) for token, text in rows)

    def take_reading() -> None:
        readings.append((site.cpu_seconds(), len(tally.tags)))

    tally, readings, stored_before = Tally(), [], stored()
    start = 0 if load.with_arrivals else usual_ramp(load.players, load.seconds) + SETTLE_SECONDS
    for moment in (start, load.seconds):
        asyncio.get_running_loop().call_later(moment, take_reading)
    played = await simulate(
        site.urls, load.script, players=load.players, seconds=load.seconds, tally=tally
    )
    (cpu_before, tags_before), (cpu, tags) = readings
    if tags <= tags_before:
        sys.exit(f"No tag was acknowledged in the time measured. Errors: {played['error_kinds']}")
    parts = {name: (cpu[name] - cpu_before[name]) * 1000 / (tags - tags_before) for name in cpu}
    acknowledged = Counter((tag.audio.replace("-", ""), tag.said) for tag in tally.tags)
    return {
        "cpu_ms_per_tag": round(sum(parts.values()), 3),
        "parts_ms_per_tag": {name: round(ms, 3) for name, ms in parts.items()},
        "tags_a_second": round((tags - tags_before) / (load.seconds - start), 1),
        "stored_exactly": stored() - stored_before == acknowledged,
        "kept_up": not played["errors"] and played["p99_ms"] < KEEPING_UP_MS,
        **{
            key: played[key] for key in ("acknowledged", "relayed", "partner_p99_ms", "error_kinds")
        },
    }


def warm_and_measure(site: Site, load: Load, tags_query: str) -> dict[str, Any]:
    # Whatever is imported or cached on first use is no cost of a tag.
    warm_up = Script(load.script.labels, Manner(pace=0.1))
    run_alone(simulate(site.urls, warm_up, players=4, seconds=5))
    return run_alone(measure(site, load, tags_query))


def on_each_server(load: Load) -> dict[str, Any]:
    servers = {}
    with scratch_folder() as first:
        with small_site(first, worker=False) as site:
            servers["sqlite"] = warm_and_measure(site, load, EARMARK_TAGS)
        # The baseline sends the MP3s that Earmark sends.
        clips = dict(zip(load.script.labels, map(str, first.rglob("*.mp3")), strict=False))
        with scratch_folder() as folder, baseline_site(folder, clips) as site:
            servers["baseline"] = warm_and_measure(site, load, BASELINE_TAGS)
    with scratch_folder() as folder, large_site(folder, web_processes=1, worker=False) as site:
        servers["postgres"] = warm_and_measure(site, load, EARMARK_TAGS)
    for figures in servers.values():
        ratio = servers["baseline"]["cpu_ms_per_tag"] / figures["cpu_ms_per_tag"]
        figures["ratio"] = round(ratio, 3)
    return servers


def compare(
    *, whole_games: bool = False, players: int = 320, seconds: float = 40
) -> dict[str, Any]:
    """The `ratio` at the top is PostgreSQL's."""
    with scratch_folder() as home:
        os.environ |= {"EARMARK_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}
        open_site()
        from game.simulation.labels import starter_labels

        labels = starter_labels()
        script = (
            Script(labels, Manner()) if whole_games else Talkative(labels, Manner(pace=HEAVY_PACE))
        )
        servers = on_each_server(Load(script, players, seconds, with_arrivals=whole_games))
    is_exact = all(figures["stored_exactly"] for figures in servers.values())
    return {"ratio": servers["postgres"]["ratio"], "same_answer": is_exact, **servers}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="The same comparison, under another load.")
    parser.add_argument("--whole-games", action="store_true", help="a human pace, with arrivals")
    parser.add_argument("--players", type=int, default=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=float, default=argparse.SUPPRESS)
    print(json.dumps(compare(**vars(parser.parse_args())), indent=2))
