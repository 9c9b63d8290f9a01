"""The readers' messages name options of the commands, such as ``--word``. The page has fields instead."""

import re
from collections.abc import Mapping

from trajlift_core.common.messages import Message

# For each option, the key of its field's label.
_LABEL_BY_OPTION = {
    "by": "control.by",
    "graph": "study.is_graph",
    "graph-columns": "loader.pair_columns",
    "graph-header": "loader.header",
    "graph-values": "loader.values",
    "header": "loader.header",
    "hierarchy-layout": "loader.layout",
    "hierarchy-word": "loader.word",
    "id": "loader.ids",
    "layout": "loader.layout",
    "levels": "loader.levels",
    "participant": "loader.participant",
    "tier": "loader.tier",
    "unit": "loader.unit",
    "where": "loader.where",
    "word": "loader.word",
}
# For each value whose entry in a field's menu is worded otherwise, the key of that entry.
_LABEL_BY_VALUE = {
    value: f"loader.{value}" for value in ("yes", "no", "s", "ms", "similarities", "distances", "weights")
}
_VALUE = r"\{\w+\}|(?:yes|no|ms|s|rows|columns|cell|marks|pairs|folder|similarities|distances|weights)\b"
_OPTION = re.compile(rf"--({'|'.join(_LABEL_BY_OPTION)})(?![\w-])(?: ({_VALUE}))?", re.ASCII)


def doubts_the_reading(message: Message) -> bool:
    """Whether a warning, or one inside it, says that the file may need to be read with another option."""
    inner = [value for value in message.values.values() if isinstance(value, Message)]
    return bool(_OPTION.search(message.template)) or any(map(doubts_the_reading, inner))


def with_field_names(template: str, strings: Mapping[str, str]) -> str:
    """Put a field's label in place of each option. A template holds no user's text, so none is changed."""

    def field(option: re.Match[str]) -> str:
        label, value = strings[_LABEL_BY_OPTION[option[1]]].rstrip(":："), option[2]
        if not value:
            return strings["loader.field"].format(label=label)
        value = strings[_LABEL_BY_VALUE[value]] if value in _LABEL_BY_VALUE else value
        return strings["loader.field_with_value"].format(label=label, value=value)

    return _OPTION.sub(field, template)
