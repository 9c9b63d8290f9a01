// Requests go through two strings in the Panel session's document.

function connect(boot, { lost, moved }) {
  Bokeh.set_log_level("warn");
  let answer;
  const ready = new Promise((resolve) => {
    const giveUp = setTimeout(lost, 30_000);
    const look = () => {
      const session = Bokeh.documents.find((doc) => doc.roots().some((root) => root.name === "trajlift-request"));
      if (!session) return setTimeout(look, 5);
      clearTimeout(giveUp);
      const reply = session.get_model_by_name("trajlift-reply");
      reply.properties.text.change.connect(() => {
        const message = JSON.parse(reply.text);
        message.moved ? moved() : answer(message);
      });
      if (reply.text) moved();
      session.on_event("connection_lost", lost);
      resolve(session.get_model_by_name("trajlift-request"));
    };
    look();
  });
  return async (request) => {
    const line = await ready;
    return new Promise((resolve) => {
      answer = resolve;
      line.text = JSON.stringify(request);
    });
  };
}
