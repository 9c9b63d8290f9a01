// Runs in the notebook, as the render script of app/notebook.py's component.
const textOf = (dict) => dict.text ?? dict.get("text");
state.relay = (reply) => frame.contentWindow.postMessage({ trajliftReply: textOf(reply) }, "*");
state.listen = (event) => {
  if (event.source === frame.contentWindow && event.data.trajliftRequest) data.request = { text: event.data.trajliftRequest };
};
window.addEventListener("message", state.listen);
const packed = atob(textOf(data.html));
frame.srcdoc = new TextDecoder().decode(Uint8Array.from(packed, (letter) => letter.charCodeAt(0)));
