// Runs in the notebook, as the render script of app/notebook.py's component.
state.listen = (event) => {
  if (event.source === frame.contentWindow && event.data.trajliftRequest) data.request = { text: event.data.trajliftRequest };
};
window.addEventListener("message", state.listen);
frame.srcdoc = data.html instanceof Map ? data.html.get("text") : data.html.text;
