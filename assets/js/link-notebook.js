// Requests go to the notebook around this frame, which passes them to the kernel.

function connect() {
  Bokeh.set_log_level("warn");
  document.querySelector("head").insertAdjacentHTML("beforeend", "<style>[data-menu=link], [data-menu=iframe] { display: none !important }</style>");
  let answer;
  addEventListener("message", ({ source, data }) => source === parent && data.trajliftReply && answer(JSON.parse(data.trajliftReply)));
  return (request) =>
    new Promise((resolve) => {
      answer = resolve;
      // The notebook reloads a frame that scrolls far away, and ids start again. The time keeps each request new.
      parent.postMessage({ trajliftRequest: JSON.stringify({ ...request, id: Date.now() + request.id }) }, "*");
    });
}
