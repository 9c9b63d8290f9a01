import pytest
from trajlift_app.drawing.scene import Scene
from trajlift_app.pages import lesson
from trajlift_app.state import State, link

# For each exercise: the right prediction, and settings that meet its goal.
ANSWERS = [
    ("stays", "rho=40"),
    ("falls", "tau=2"),
    ("stays", "rho=100&tau=2.5"),
    ("falls", "rho=50"),
    ("falls", "rho=20"),
    ("rises", "latency=20&r=5"),
    ("falls", "r=1.2"),
    ("rises", "latency=20&rho=4"),
    ("rises", "steps_taken=4&rho=40"),
    ("rises", "rho=100&tau=3"),
]


def checked(number, guess, *queries):
    state = State()
    for query in queries:
        link.open_strictly(state, query)
    return list(lesson.check(Scene.of(state), number, guess).text.values())


@pytest.mark.parametrize("number", range(1, len(lesson.EXERCISES) + 1))
def test_an_exercise_starts_unsolved_and_can_be_solved(number):
    (truth, solution), start = ANSWERS[number - 1], lesson.EXERCISES[number - 1].start
    for guess in lesson.DIRECTIONS:
        verdict, goal = checked(number, guess, start)
        assert verdict.startswith("✓ Right") == (guess == truth) and goal.startswith("× Not yet")
    assert checked(number, "", start, solution)[1].startswith("✓")
