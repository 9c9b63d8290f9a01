// Buttons and forms that ask the server to do something, and uploads.

const CHUNK = 1_500_000; // bytes; Bokeh drops the connection at a message of 20 MB

function fieldsOf(form) {
  const fields = {};
  for (const [name, value] of new FormData(form)) if (typeof value === "string") fields[name] = value;
  return fields;
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  act({ ...fieldsOf(event.target), name: event.target.dataset.action });
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-action]");
  if (button) act({ ...(button.form && fieldsOf(button.form)), name: button.dataset.action, value: button.value });
});

const base64Of = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

document.addEventListener("change", async ({ target }) => {
  if (target.form?.dataset.live) act({ ...fieldsOf(target.form), name: target.form.dataset.live });
  const file = target.dataset.upload && target.files[0];
  if (!file) return;
  const about = { name: target.dataset.upload, file: file.name, size: file.size }, chunks = [];
  // A file over the limit sends just its size, and the server refuses it at once.
  const sent = file.size > Number(target.dataset.limit) ? 0 : file.size;
  for (let start = 0; start < sent; start += CHUNK) chunks.push({ start, data: await base64Of(file.slice(start, start + CHUNK)) });
  for (const chunk of chunks.length ? chunks : [{ start: 0, data: "" }]) act({ ...about, ...chunk });
  target.value = "";
});
