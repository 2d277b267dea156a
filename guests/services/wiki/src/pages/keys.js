// Shortcuts. Every page also works without them.

const editor = document.getElementById("editor");

// A sandboxed frame ignores `autofocus`.
editor?.querySelector("#name:invalid, textarea").focus({ preventScroll: true });

addEventListener("keydown", (event) => {
  const hasModifier = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && hasModifier) {
    editor?.requestSubmit();
  } else if (event.key === "/" && !hasModifier && !event.target.matches("input, textarea")) {
    event.preventDefault();
    document.getElementById("search").select();
  }
});
