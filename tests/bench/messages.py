"""The article, with its requests carried by Panel's component messages in place of two strings."""

import panel as pn
from trajlift_app import State
from trajlift_app.article.server import Session

TRANSPORT = """
const line = new Promise((found) => (window.foundLine = found));
function connect() {
  const waiting = []; // a drag may have several requests under way
  line.then((model) => model.on("msg:custom", (text) => waiting.shift()(JSON.parse(text))));
  return async (request) => {
    (await line).send_msg(JSON.stringify(request));
    return new Promise((resolve) => waiting.push(resolve));
  };
}
"""
# The least that Panel's models need.
SCRIPTS = ("js/bokeh-widgets.min.js", "js/bokeh-tables.min.js", "extensions/panel/panel.min.js")
SHIM = "extensions/panel/bundled/reactiveesm/es-module-shims@^1.10.0/dist/es-module-shims.min.js"


class Line(pn.custom.JSComponent):
    _esm = "export function render({ model }) { foundLine(model); }"

    def _handle_msg(self, data):
        session.receive(data)


line, document = Line(), pn.state.curdoc
session = Session(document, State(), line._send_msg)
document.add_root(line.get_root(document))
session.render(TRANSPORT)
document.template_variables["head"] += '<script type="esms-options">{"shimMode": true}</script>' + "".join(
    f'<script src="static/{path}"></script>' for path in (*SCRIPTS, SHIM)
)
