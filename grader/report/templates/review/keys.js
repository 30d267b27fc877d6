addEventListener("keydown", (event) => {
  const rel = { PageUp: "prev", PageDown: "next" }[event.key];
  const link = rel && document.querySelector(`nav a[rel=${rel}]`);
  if (link) {
    event.preventDefault();
    link.click();
  } else if (event.key === "Enter" && !event.shiftKey && event.target.name === "comment") {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});
document.querySelector("input[name=score]")?.select();

// Turning the page must not throw away what was typed.
let unsaved = false;
addEventListener("input", () => (unsaved = true));
addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

for (const proposal of document.querySelectorAll("td button")) {
  proposal.addEventListener("click", () => {
    const field = proposal.closest("tr").querySelector("input");
    field.value = proposal.value;
    field.focus();
    unsaved = true;
  });
}
