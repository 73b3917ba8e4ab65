// Opens the report once its job has made it, or says that the job failed.
const EVERY_MS = 2000;

setInterval(async () => {
  if (document.hidden) return;
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (response?.status === 200) location.reload();
}, EVERY_MS);
