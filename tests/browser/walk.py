"""A reader who does things at random, and the checks that must hold after each thing.

A new feature of the page should get a step here: a method of `Walk` under `@step`.
"""

import base64
import contextlib
import json
import random
import time
from urllib.parse import parse_qsl, urlsplit

import networkx as nx
import numpy as np

from tests.client import Client
from tests.driver import SOURCES, panel_serve
from tests.networks import edge_table, large, written
from tests.oracle import even_tree

FILES = {
    "hierarchy": {
        "pets.csv": b"word,category\ncat,pets\ndog,pets\ncow,farm\npig,farm\nfig,fruit\nplum,fruit\n",
        "more pets.json": b'{"pets": ["cat", "dog", "fish"], "farm": ["cow", "pig"], "fruit": ["fig"]}',
        "ducks.csv": b"word,category\ncat,pets\nduck,pets\ncow,farm\nduck,farm\nfig,fruit\n",
        "ticks.csv": b"word,pets,farm\ncat,1,\ndog,1,1\ncow,,1\npig,,1\n",
        "records.json": b'[{"category": "pets", "words": ["cat", "dog"]}, '
        b'{"category": "farm", "words": ["cow", "pig"]}]',
        "long.json": json.dumps(
            even_tree(9, 6) | {"pets": ["cat", "dog"], "fruit": ["fig", "plum"]}
        ).encode(),
        "weather.csv": b"word,category\nrain,wet\nsnow,wet\nsun,dry\nwind,dry\n",
    },
    "recalls": {
        "of pets.csv": b"subject,word,onset\nA,cat,1\nA,dgo,2\nA,fig,7\nA,plum,8\nB,pig,1\nB,dog,9\n",
        "unexplained.csv": b"subject,word,rt\nA,cat,1\nA,dog,2\nA,fig,7\n",
        "in ms.csv": b"subject,word,onset\nA,cat,1000\nA,dog,2500\nA,fig,7000\n",
        "of hkllt.csv": b"subject,word,onset\nA,desk,1\nA,lamp,2\nA,aunt,7\nB,Laos,1\nB,onion,5\n",
    },
    "graph": {
        "pairs.csv": b"cat,dog,9\ncow,pig,8\ndog,pig,5\nfig,plum,7\ncat,fig,1\n",
        "far.csv": b",cat,dog,cow,pig\ncat,0,1,5,6\ndog,1,0,4,5\ncow,5,4,0,2\npig,6,5,2,0\n",
        "miserables.graphml": written(nx.les_miserables_graph()),
        "large.csv": edge_table(large()),
        "colours.vec": b"3 2\nred 1 0\npink 1 1\nblue -1 1\n",
    },
    "aliases": {"typos.csv": b"alias,word\ndgo,dog\n"},
}
WRONG_FILES = {"photo.png": b"\x89PNG\r\n\x1a\n\0\0\0", "empty.csv": b"", "cut.json": b'{"a": ["b",'}
PRESENTATION = (
    "lang",
    "theme",
    "large",
    "page",
    "figure",
    "enlarged",
    "each",
)  # Explore puts the last three aside
# The page makes its own subclass of WebSocket, which still sends through this method.
REMEMBER_SOCKET = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { window.lastSocket = this; return send.call(this, data); };
"""
ON_SCREEN = """() => [...document.querySelectorAll("figure:not(.away):has(.drawn)")].map((figure) => ({
  number: figure.dataset.figure,
  caption: figure.querySelector("[data-slot=caption]").textContent,
  isPlaying: [...document.querySelectorAll("[data-play][aria-pressed=true]")]
    .some((button) => figure.dataset.follows.split(" ").includes(button.dataset.play)),
}))"""
EXPLAINED = """() => document.querySelector("[data-play][aria-pressed=true]")
  ? null
  : document.querySelector("[data-has-value][aria-describedby]")?.dataset.symbol"""
STEPS = {}


def step(weight):
    """Register a method as a step. It returns False if the page gives no chance to take it."""

    def register(method):
        STEPS[method] = weight
        return method

    return register


class Walk:
    """It listens to the page's websocket, and so knows the state and the uploads as the page knows them."""

    def __init__(self, reader, seed):
        self.reader, self.page, self.random = reader, reader.page, random.Random(seed)
        self.servers, self.server = contextlib.ExitStack(), None
        self.taken = []
        self.reply, self.held, self.pieces = {}, {}, {}
        # What the page has promised to keep.
        self.recordings, self.solved, self.draft = set(), set(), ""
        self.page.add_init_script(REMEMBER_SOCKET)
        self.page.on("websocket", self._listen)

    def start(self, query):
        self.server = self.servers.enter_context(panel_serve())
        self.page.goto(f"{self.server.url}?{query}")
        self._read_boot()
        self.check()

    def close(self):
        self.page.close()
        self.servers.close()
        self.reader.forgive_lost_connections()

    def take(self, method=None):
        """Take the given step, or any that is possible, and then check."""
        while True:
            chosen = method or self.random.choices(list(STEPS), STEPS.values())[0]
            self.taken.append(chosen.__name__)
            if chosen(self) is not False:
                return self.check()
            self.taken.pop()

    # Steps

    @step(14)
    def slide(self):
        """Near moves find their frames in the cache, and far ones do not."""
        if not (slider := self._any(".slider input[type=range]")):
            return False
        slider.scroll_into_view_if_needed()
        slider.focus()
        most = int(slider.get_attribute("max"))
        for _ in range(self.random.randint(1, 4)):
            self.page.wait_for_timeout(self.random.choice([0, 30, 200]))
            near = int(slider.input_value()) + self.random.randint(-12, 12)
            slider.fill(
                str(min(max(near, 0), most) if self.random.random() < 0.7 else self.random.randint(0, most))
            )

    @step(8)
    def drag_a_mark(self):
        return self._drag(".handle:is(.knob, .line, .scrubber)")

    @step(4)
    def drag_a_word(self):
        return self._drag(".handle.word")

    @step(3)
    def add_a_word_to_a_category(self):
        self.page.keyboard.down("Shift")
        dragged = self._drag(".handle.word")
        self.page.keyboard.up("Shift")
        return dragged

    @step(2)
    def remove_added_categories_or_the_graph(self):
        return self._click("#clear-also, #graph-clear")

    @step(2)
    def stop_a_slow_figure_and_start_it_again(self):
        """Its work is usually done before its buttons appear, so this presses them unseen."""
        if not self.page.locator(".unready").count():
            return False
        for action in ("stop_figure", "start_figure"):
            self.page.locator(f"[data-action={action}]").last.dispatch_event("click")

    @step(3)
    def say_what_a_graphs_values_are(self):
        if not (select := self._any("select[name=values]")):
            return False
        select.select_option(index=self.random.randrange(4))

    @step(8)
    def choose_from_a_list(self):
        if not (select := self._any("select[data-key]")):
            return False
        select.select_option(index=self.random.randrange(select.locator("option").count()))

    @step(8)
    def press_a_button(self):
        return self._click(
            "#pin, #reset, #unmove, #show-recording, #apply-suggestion, .segments button, .stepper button"
        )

    @step(3)
    def step_the_small_graph(self):
        return self._click("[data-count], #fig-heat-steps-steps_taken-restart")

    @step(3)
    def search_r_and_phi(self):
        """Turn the next-word test's search on or off. The reader then sometimes goes to the star."""
        if self._click("#fig-next-word-search") is False:
            return False
        self.reader.look_at("next-word")
        if self.random.random() < 0.5:
            self._click("#fig-next-word-apply")

    @step(3)
    def download_a_picture(self):
        """The picture is drawn from a copy of the figure, which must leave nothing behind on the page."""
        if not (figure := self._any("figure:not(.away):has(.drawn)")):
            return False
        item = self.random.choice(["svg", "png"]) + self.random.choice(["", "-slide", "-column"])
        self.taken[-1] += f" {figure.get_attribute('id')} {item}"
        with self.page.expect_download() as caught:
            figure.locator(f"[data-menu={item}]").evaluate("(button) => button.click()")
        assert caught.value.path().read_bytes().startswith(b"<svg" if "svg" in item else b"\x89PNG")
        assert not self.page.locator("body > [inert]").count()

    @step(2)
    def resize_the_window(self):
        with self._keeping_everything():
            self.page.set_viewport_size({"width": self.random.choice([390, 800, 1280]), "height": 800})

    @step(1)
    def print_the_page(self):
        with self._keeping_everything():
            self.page.evaluate("dispatchEvent(new Event('beforeprint'))")

    @step(3)
    def point_at_a_symbol(self):
        """The tooltip stays open through the steps that follow, and must never be out of date."""
        if not (symbol := self._any("[data-symbol][tabindex]")):
            return False
        symbol.evaluate("(symbol) => { symbol.scrollIntoView({block: 'center'}); symbol.focus(); }")

    @step(5)
    def point_and_click_in_a_plot(self):
        if not (plot := self._any("figure:not(.away) .plot.drawn")):
            return False
        plot.evaluate("(plot) => plot.scrollIntoView({block: 'center'})")
        box = plot.bounding_box()
        x, y = (box[at] + self.random.random() * box[size] for at, size in (("x", "width"), ("y", "height")))
        self.page.mouse.move(x, y)
        self.page.wait_for_timeout(200)
        if self.page.evaluate(
            "([x, y]) => Boolean(document.elementFromPoint(x, y)?.closest('.plot'))", [x, y]
        ):
            self.page.mouse.click(x, y)

    @step(6)
    def change_the_tiles(self):
        if self.random.random() < 0.3 and (select := self._any("[data-exchange]")):
            return select.select_option(index=self.random.randrange(select.locator("option").count()))
        return self._click("[data-enlarge], [data-toggle-figure], [id^=compare-], #highlighted")

    @step(4)
    def open_a_drawer(self):
        return self._click(".drawer summary")

    @step(2)
    def copy_the_view_as_code(self):
        if not (buttons := self.page.locator("[data-action^=code]")).count():
            return False
        with self._keeping_everything():
            buttons.nth(self.random.randrange(buttons.count())).dispatch_event("click")

    @step(3)
    def play(self):
        if not (button := self._any("[data-play]:not(.untaught *)")):
            return False
        for _ in range(2):
            button.click()
            self.page.wait_for_timeout(300)

    @step(10)
    def scroll(self):
        if not (figure := self._any("figure")):
            return False
        figure.evaluate("(figure) => figure.scrollIntoView({block: 'center'})")

    @step(2)
    def take_the_tour(self):
        return self._click("#start-tour")

    @step(14)
    def turn_a_talks_steps(self):
        """Some presses come during a glide."""
        if not self.page.locator("#talk-steps").count():
            return False
        for _ in range(self.random.randint(1, 3)):
            self.page.keyboard.press(self.random.choice(["PageDown", "PageDown", "PageUp"]))
            self.page.wait_for_timeout(self.random.choice([0, 300, 1200]))

    @step(4)
    def close_the_talk(self):
        return self._click("#close-talk")

    @step(4)
    def add_the_view_to_a_talk(self):
        if not (buttons := self.page.locator("[data-action='draft.add']")).count():
            return False
        with self._keeping_everything():
            buttons.nth(self.random.randrange(buttons.count())).dispatch_event("click")
        self.page.locator("#draft-panel").evaluate(
            "(panel) => (panel.open = false)"
        )  # it would cover controls

    @step(4)
    def edit_or_play_the_draft(self):
        buttons = self.page.locator("#draft-panel :is(.about button, #draft-play, #draft-undo)")
        if not buttons.count():
            return False
        button = buttons.nth(self.random.randrange(buttons.count()))
        self.taken[-1] += f" {button.get_attribute('id')}"
        button.dispatch_event("click")

    @step(2)
    def press_a_phrase(self):
        return self._click(".phrase, .margin summary")

    @step(2)
    def do_an_exercise(self):
        if not self.page.locator("#exercise-1").count():
            return False
        answers = [(1, "stays", "rho", 60), (2, "falls", "tau", 2), (4, "falls", "rho", 50)]
        number, guess, key, value = self.random.choice(answers)
        self.page.locator(f"#exercise-{number}").evaluate("(exercise) => (exercise.open = true)")
        self.reader.click(f"#exercise-{number} [data-set]").type(f"exercise{number}-{key}", value)
        self.page.check(f"#exercise-{number} [value={guess}]")
        self.reader.click(f"#exercise-{number} button:not([type])")
        self.solved.add(number)

    @step(4)
    def record(self):
        if self._click("#record") is False:
            return False
        words = self.random.sample(self.page.locator("[data-say]").all_inner_texts(), 3)
        self.page.click("#take-typing")
        self.page.keyboard.type(f"{words[0]} lmap {words[1]}，{words[2]}", delay=5)
        self.reader.click("#finish-take")
        assert (
            self.reply["values"]["sequence"] == "recorded"
            and self.reply["values"]["recorded"].count(":") == 3
        )

    @step(1)
    def discard_the_recording(self):
        return self._click("#unrecord")

    @step(1)
    def bring_back_a_recording(self):
        if self._click("#earlier-recording") is False:
            return False
        self.reader.settle()
        assert self.reply["values"]["sequence"] == "recorded"

    @step(8)
    def open_a_file(self):
        """Sometimes in the wrong place."""
        kind = self.random.choice(list(FILES))
        place = kind if self.random.random() < 0.8 else self.random.choice(list(FILES))
        return self._upload(place, self.random.choice(list(FILES[kind].items())))

    @step(3)
    def open_a_wrong_file(self):
        with self._keeping_everything(but=("waiting",)):
            place = self.random.choice([*FILES, "model"])
            return self._upload(place, self.random.choice(list(WRONG_FILES.items())))

    @step(6)
    def drop_files(self):
        """Any few at once. They may hold two hierarchies, a wrong file, or recalls of another list."""
        everything = [*(file for files in FILES.values() for file in files.items()), *WRONG_FILES.items()]
        return self._upload("study", self.random.sample(everything, self.random.randint(1, 4)))

    @step(2)
    def sort_a_drop_again(self):
        return self._click("#sort-again")

    @step(3)
    def correct_a_word(self):
        if self._click("#find-matches") is False:
            return False
        self.reader.settle()
        if field := self._any("#corrections input[name=right]"):
            field.fill(self.random.choice(["dog", "desk", "no such word"]))
            field.press("Enter")

    @step(2)
    def fold_or_unfold_the_options(self):
        return self._click(".fold > summary")

    @step(3)
    def choose_a_person_or_pin_a_recall(self):
        if self.random.random() < 0.5:
            return self._click("[id$=pinned_sequence]")
        if not (people := self._any("select[id$=person]")):
            return False
        people.select_option(index=self.random.randrange(people.locator("option").count()))

    @step(3)
    def choose_how_to_read(self):
        """An option that may mend a waiting file, or spoil the one in use."""
        names = ("layout", "separator", "kind", "unit")
        selects = self.page.locator(", ".join(f"select[name={name}]:visible" for name in names)).all()
        if not selects:
            return False
        select = self.random.choice(selects)
        select.select_option(index=self.random.randrange(select.locator("option").count()))

    @step(4)
    def answer_a_question(self):
        return self._click(
            ".waiting button, .unclear button, #use-papers, #use-suggestion, #use-all-categories"
        )

    @step(5)
    def undo(self):
        return self._click("#undo")

    @step(2)
    def type_a_list(self):
        if not self.page.locator("#hierarchy-typed").count():
            return False
        self.reader.reach("#hierarchy-typed").evaluate("(section) => (section.open = true)")
        self.page.fill("#hierarchy-text", f"pets: cat, dog, w{self.random.randrange(3)}\nfruit: fig, plum")
        self.page.click("#hierarchy-read")

    @step(2)
    def leave_text_half_typed(self):
        if not self.page.locator("#recalls-typed").count():
            return False
        self.reader.reach("#recalls-typed").evaluate("(section) => (section.open = true)")
        self.draft = f"cat {self.random.randrange(9)} do"
        self.page.fill("#recalls-text", self.draft)

    @step(6)
    def turn_the_page(self):
        with self._keeping_everything():
            return self._click(":is(#to-explainer, #to-explore, #to-data)[aria-pressed=false]")

    @step(5)
    def change_theme_or_language(self):
        with self._keeping_everything():
            return self._click("#theme, #lang, #large")

    @step(3)
    def go_back(self):
        """Only within this load of the page. Further back is another load, which `reload` covers."""
        can_go_back = "navigation.entries()[navigation.currentEntry.index - 1]?.sameDocument"
        if not self.page.evaluate(can_go_back):
            return False
        earlier = self.page.evaluate("navigation.entries()[navigation.currentEntry.index - 1].url")
        leads_through_a_talk = "page=talk" in earlier + self.page.url  # which puts the settings aside
        with contextlib.nullcontext() if leads_through_a_talk else self._keeping_everything():
            self.page.go_back()
            self.page.wait_for_timeout(100)

    @step(3)
    def reload(self):
        """Files must be opened again, but nothing else may be lost."""
        has_files = any(self.pieces[id]["file"] != "text" for id in self.held.get("uploads", ()))
        self.reader.query()
        with contextlib.nullcontext() if has_files else self._keeping_everything(but=("lists",)):
            self.held = {}
            self.page.reload()
            self._read_boot()

    @step(3)
    def drop_the_socket(self):
        with self._keeping_everything(), self._reconnecting():
            self.page.wait_for_function("window.lastSocket?.readyState === WebSocket.OPEN")
            self.page.evaluate("lastSocket.close()")

    @step(0.6)
    def restart_the_server(self):
        with self._keeping_everything(), self._reconnecting():
            self._check_logs()
            self.servers.close()
            self.page.wait_for_selector("#lost")
            self.server = self.servers.enter_context(panel_serve(port=urlsplit(self.server.url).port))

    # Checks

    def check(self):
        self.reader.settle()
        self._check_logs()
        self._check_figures()
        held = {
            (words, text)
            for words, texts in self.held.get("recordings", {}).items()
            for text in texts
            if text
        }
        assert self.recordings <= held, "a recording is gone"
        self.recordings = held
        if self.page.locator("#talk-steps").count():
            numbers = [step["number"] for step in json.loads(self.page.text_content("#talk-steps"))]
            assert self.page.text_content("#step-again").startswith(
                f"{numbers.index(self.reply['values']['step']) + 1} /"
            )
        if self.page.locator(".exercise").count():
            done = self.page.locator(".exercise:has(.solved:not([hidden]))").evaluate_all(
                "all => all.map(one => one.id)"
            )
            assert {*done} == {f"exercise-{number}" for number in self.solved}
        if self.page.locator("#recalls-text").count():
            assert self.page.input_value("#recalls-text") == self.draft

    def _check_logs(self):
        self.reader.forgive_lost_connections()
        assert self.reader.problems == []
        log = self.server.log()
        assert "Traceback" not in log, log[log.find("Traceback") :][:3000]

    def _check_figures(self):
        """Against what a new session would send to a fresh page that had the same link and the same files."""
        fresh = Client("figure=weights")  # a page that is quick to make, and is replaced at once
        for id in self.held.get("uploads", ()):
            fresh.ask(action=self.pieces[id])
        fresh.act("restore", held=self.held, query=f"figure=&{self.reply['private_query']}")
        assert fresh.reply["values"] == self.reply["values"] and not fresh.notes
        if symbol := self.page.evaluate(EXPLAINED):
            value = fresh.act(f"symbol.{symbol}").reply["text"]["symbol-value"]
            assert self.page.text_content("#symbol-value") == value
        for figure in self.page.evaluate(ON_SCREEN):
            if figure["isPlaying"]:
                continue
            number = figure["number"]
            while (frames := fresh.ask(want=[int(number)]).reply["frames"][number]) is None:
                time.sleep(0.01)
            drawn = self.page.evaluate(SOURCES, number)
            for name, content in (item for frame in frames for item in frame.items()):
                if name == "caption":
                    assert figure["caption"] == content
                elif name in drawn:
                    for column, values in content.items():
                        _assert_same_column(drawn[name][column], values, f"figure {number}: {name}.{column}")
            if not self.reply["values"]["pin"]:
                ghosts = [
                    name for name, columns in drawn.items() if "ghost" in name and any(columns.values())
                ]
                assert ghosts == []

    @contextlib.contextmanager
    def _keeping_everything(self, but=()):
        """Around a step that must change no setting and no data."""

        def snapshot():
            settings = {
                key: text for key, text in parse_qsl(self.reply["private_query"]) if key not in PRESENTATION
            }
            data = self.held.get("data", {})
            waiting = {} if "waiting" in but else data.get("waiting", {}) | data.get("asked", {})
            lists = {} if "lists" in but else self.held.get("lists", {})
            others = {name: saved for name, saved in lists.items() if saved["chosen"]}
            return settings, data.get("used", {}), waiting, others

        before = snapshot()
        yield
        self.reader.settle()
        after = snapshot()
        assert after[:3] == before[:3] and before[3].items() <= after[3].items()

    @contextlib.contextmanager
    def _reconnecting(self):
        self.page.evaluate("document.getElementById('lost').wasHere = true")
        yield
        # A restored page has a new body.
        self.page.wait_for_function("!document.getElementById('lost').wasHere")
        self.page.wait_for_selector("#lost", state="hidden")

    # Helpers

    def _listen(self, socket):
        socket.on("framesent", self._note_message)
        socket.on("framereceived", self._note_message)

    def _note_message(self, frame):
        message = json.loads(frame)
        if message.get("action", {}).get("name") == "piece":
            self.pieces[message["action"]["id"]] = message["action"]
        if "values" in message:
            self.reply, self.held = message, message.get("held", self.held)

    def _read_boot(self):
        """Until its first request, a page knows only what came with its HTML."""
        heard_before = self.reply
        boot = json.loads(self.page.locator("#boot").text_content())
        self.reader.settle()
        if self.reply is heard_before and not self.held:
            self.reply = boot

    def _any(self, selector):
        found = self.page.locator(f":is({selector}):not(:disabled)").locator("visible=true")
        return found.nth(self.random.randrange(count)) if (count := found.count()) else None

    def _click(self, selector):
        if not (element := self._any(selector)):
            return False
        self.taken[-1] += f" {element.get_attribute('id')}"
        element.evaluate("(element) => { element.scrollIntoView({block: 'center'}); element.click(); }")

    def _drag(self, selector):
        if not (handle := self._any(f"figure:not(.away) {selector}")):
            return False
        handle.evaluate("(handle) => handle.scrollIntoView({block: 'center'})")
        self.reader.settle()
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.reader.drag((x, y), (x + self.random.uniform(-200, 200), y + self.random.uniform(-120, 120)))

    def _upload(self, place, file):
        field = "study" if place in ("hierarchy", "recalls", "aliases", "graph", "model") else place
        if not self.page.locator(f"#{field}-file").count():
            return False
        names = [name for name, _ in file] if isinstance(file, list) else file[0]
        self.taken[-1] += f" {names} as {place}"
        (self.reader.upload if field == place else self.reader.drop)(place, file)


def _assert_same_column(drawn, sent, where):
    if isinstance(sent, str):
        expected = np.frombuffer(base64.b64decode(sent))
        np.testing.assert_allclose(np.array(drawn, float), expected, rtol=1e-9, atol=1e-9, err_msg=where)
    else:
        assert drawn == sent, where
