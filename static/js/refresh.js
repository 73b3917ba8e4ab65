// Keeps each element marked data-live up to date, by fetching this page again.
const EVERY_MS = 2000;

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of document.querySelectorAll("[data-live]")) {
    const update = fresh.getElementById(region.id);
    // Never pull a control from under someone who is using it.
    const inUse = region.matches(":focus, :has(:focus-visible, select:focus, details[open])");
    if (update && !inUse && update.innerHTML !== region.innerHTML) {
      const chosen = region.selectedIndex > 0 && region.value; // the first option is the newest
      region.replaceChildren(...update.childNodes);
      if (chosen) region.value = chosen;
      else if (region.matches("select")) region.selectedIndex = 0; // or the last one moved wins
    }
  }
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
  if (!document.hidden) await refresh().catch(() => {}); // the site may be restarting
}
