// Runs in the notebook, as the render script of app/notebook.py's component.
state.listen = (event) => {
  if (event.source === frame.contentWindow && event.data.trajliftRequest) data.request = { text: event.data.trajliftRequest };
};
window.addEventListener("message", state.listen);
const packed = atob(data.html.text ?? data.html.get("text"));
frame.srcdoc = new TextDecoder().decode(Uint8Array.from(packed, (letter) => letter.charCodeAt(0)));
