"""The manual's commands that no test here runs, and why. test_names.py still checks them."""

import re

REASONS = {
    r"make ": "It installs from the network, and runs this very suite or a server.",
    r"python3 -m venv |\. \.venv/bin/activate|pip install ": "It installs from the network.",
    r"(\(umask 077; )?docker compose ": "It needs Docker. tests/deploy runs the same services.",
    r"(\w+=\S+ )*earmark (serve|demo)\b": "It takes port 8000 for good. tests/earmark starts both.",
    r"earmark simulate ": "It needs a simulation site and both cores. tests/earmark runs it.",
}


def rule_for(command):
    return next((pattern for pattern in REASONS if re.match(pattern, command)), None)
