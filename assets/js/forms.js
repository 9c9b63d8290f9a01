// Buttons and forms that ask the server to do something, and uploads.

const CHUNK = 1_500_000; // bytes; Bokeh drops the connection at a message of 20 MB

function fieldsOf(form) {
  const fields = {};
  for (const [name, value] of new FormData(form)) if (typeof value === "string") fields[name] = value;
  return fields;
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const name = event.target.dataset.action, text = event.target.querySelector("textarea");
  if (text) upload(name, new File([text.value], "text"), { typed: true });
  else act({ ...fieldsOf(event.target), name });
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

// A file over the limit sends just its size, and the server refuses it at once.
async function upload(name, file, { typed = false, limit = Infinity, parts = [] }) {
  const id = Math.random().toString(36).slice(2), pieces = [], size = file.size > limit ? 0 : file.size;
  document.body.dataset.state = "busy";
  for (let start = 0; start < size || !start; start += CHUNK) {
    const data = size ? await base64Of(file.slice(start, start + CHUNK)) : "";
    pieces.push({ name: "piece", id, file: file.name, size: file.size, start, data, ...(!start && { parts }) });
  }
  uploads.set(id, { pieces, sent: 0, typed });
  act({ name, upload: id });
}

document.addEventListener("change", async ({ target }) => {
  if (target.form?.dataset.live) act({ ...fieldsOf(target.form), name: target.form.dataset.live });
  const files = target.dataset.upload ? [...target.files] : [];
  if (!files.length) return;
  // Several files travel as one upload, which is kept, sent again and undone as a whole.
  const parts = files.length > 1 ? files.map(({ name, size }) => [name, size]) : [];
  await upload(target.dataset.upload, parts.length ? new File(files, "files") : files[0], { limit: Number(target.dataset.limit), parts });
  target.value = "";
});
