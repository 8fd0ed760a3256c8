// Runs before anything is drawn, so that a dark page never flashes light.
try {
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("fracas theme") ?? '""');
} catch {
  // Storage is switched off, so the page follows the system's theme.
}
