"""Reads and clicks the figures of a page that is made of Panel components."""

import trajlift_core as tl
from tests.browser.reference import close
from tests.oracle import Dense

TREE = tl.hkllt().to_tree()
PLOT = "[...Bokeh.index.all_views()].findLast((view) => view.model.name === name && view.el.isConnected)"


def column(page, number, series, name):
    script = f"""([name, series, column]) => {{
      const plot = window.Bokeh?.index && {PLOT};
      const source = plot?.model.renderers.map((r) => r.data_source).find((s) => s.name === series);
      return source && [...source.get_column(column)];
    }}"""
    return page.wait_for_function(script, arg=[f"figure-{number}", series, name]).json_value()


def shows(page, rho, tau):
    """Wait until figures 4 and 7 have these settings' numbers."""
    dense = Dense(TREE, rho)
    cosines = dense.cosines(dense.scale_times[1] if tau == "meso" else tau)
    means = [cosines[dense.distance == d].mean() for d in (1, 2, 3)]
    for attempt in range(300, -1, -1):
        try:
            close(column(page, 4, "cells", "cosine"), cosines.ravel())
            return close(column(page, 7, "points", "cosine"), means)
        except AssertionError:
            if not attempt:
                raise
            page.wait_for_timeout(100)


def place(page, number, x, y):
    script = f"""([name, x, y]) => {{
      const view = {PLOT};
      view.el.scrollIntoView({{block: "center"}});
      const box = view.el.getBoundingClientRect();
      return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)];
    }}"""
    return page.evaluate(script, [f"figure-{number}", x, y])


def click_row(page, row):
    page.mouse.click(*place(page, 4, 3, row))
