"""The usual names of columns, and the role that each suggests, such as "word", "participant" or "onset"."""

import re

from ...common.words import fold

# Each role's names, likeliest first, as `_key` spells them.
_ROLES = {
    "word": "word words checkedwords recalledword itemname item items response recall recalled entry answer "
    "answerkey exemplar exemplars members term stimulus noun token text 词 词语 单词 词汇 詞 詞語 單詞 詞彙",
    "response": "checkedwords recalledword recalleditem response responses recall recalled answer",
    "level": "supercategory superordinate domain domains 领域 領域 大类 大類 category categories "
    "categoryname semanticcategory 类别 類別 分类 分類 范畴 "
    "subcategory subordinate subgroup 子类 子類 小类 level",
    "participant": "subject participant participantpublicid participantprivateid subj sub sbj patient person "
    "respondent pp ppt vp prolificpid worker sid pid id recordid responseid "
    "被试 受试者 被試 受試者 参与者 编号 編號",
    "cohort": "group cohort dataset site population 组别 組別",  # people in different ones may share an id
    "trait": "age agegroup sex gender diagnosis 性别 性別 年龄 年齡",
    "list": "session sess ses visit wave run block list trial trialsthisn sequence 列表 试次 試次 序列",
    "position": "position pos serialpos serialposition outputposition responsenumber order rank 序号",
    "phase": "trialtype phase event eventtype type stage",
    "onset": "onset onsets onsetms onsettime responseonsettime",
    "pause_after": "pauseafter pauseafters pauseafterms",
    "pause_before": "pausebefore pausebefores pausebeforems",
    "time": "responsetime time times timems timestamp start starttime tmin end tmax offset duration "
    "t rt irt latency pause pauses pausems 时间 時間 停顿 停頓",
    "attribute": "size length frequency freq note notes comment comments remark remarks 备注 備註",
    "parent": "parent parents parentid parentname hypernym broader 上位 上位词 父类",
    "child": "child children hyponym narrower 下位 下位词",
    "label": "name label",
    "other": "group class cluster type alias misspelling variant correct correction from to",
}
_NAMES = {role: names.split() for role, names in _ROLES.items()}
_ALL_NAMES = {name for role, names in _NAMES.items() if role not in ("cohort", "trait") for name in names}
_ID_NAMES = {*_NAMES["participant"], *_NAMES["list"]}
# What may follow the name of an id, as in "subject_id" and "List No."
_ID_ENDING = re.compile(r"(id|idx|index|number|num|no|nr|n|code|name|编号|編號)$")
# What may follow the name of a time, as in "onset_s" and "RT (in ms)".
MILLISECONDS = r"ms|msecs?|millis|millisecs?|milliseconds?|毫秒"
_UNIT_ENDING = re.compile(rf"(in)?({MILLISECONDS}|s|secs?|seconds?|秒)$")
_TIME_ROLES = ("onset", "pause_after", "pause_before", "time")
# Qualtrics puts the number of a loop's round before the question, as in "2_Q1" and "2_Q4_Page Submit".
# R adds an X before such a name.
QUALTRICS_LOOP = re.compile(r"X?(\d+)[_ .-](Q(?:ID)?\d+(?:\.\d+)?\D*)", re.IGNORECASE)


def _key(name: str) -> str:
    """A name without its case, spacing and punctuation, and without the number in "level 2"."""
    return re.sub(r"[\W_]+|(?<=level)[\W_]*\d+$", "", fold(name))


def _rank(name: str, role: str) -> int | None:
    """A name's place among those of a role, or None. Level names run from coarse to fine."""
    key = _key(name)
    names = _NAMES[role]
    if role in ("participant", "list") and key not in names:
        key = _ID_ENDING.sub("", key)
    if role in _TIME_ROLES and key not in names:
        key = _UNIT_ENDING.sub("", key)
    return names.index(key) if key in names else None


def has_role(name: str, *roles: str) -> bool:
    """Whether a column's name suggests any of these roles.

    >>> [has_role(name, "list") for name in ("listnum", "List No.", "trial_index", "trial_type")]
    [True, True, True, False]
    """
    return any(_rank(name, role) is not None for role in roles)


def named(columns: tuple[str, ...], role: str) -> list[str]:
    """The columns whose names suggest a role, likeliest first.

    >>> named(("Item name", "RT", "Word"), "word")
    ['Word', 'Item name']
    """
    ranks = {column: at for column in columns if (at := _rank(column, role)) is not None}
    # Names of one rank, such as "level 2" and "level 10", go in the order of their numbers.
    return sorted(ranks, key=lambda name: (ranks[name], re.sub(r"\D", "", name).zfill(3)))


def unit_in_name(name: str) -> str:
    """The unit of a column of times: "ms" if its name says so, and otherwise "s".

    >>> [unit_in_name(name) for name in ("onset_ms", "Delay (msec)", "OnsetMs", "onset_s", "items")]
    ['ms', 'ms', 'ms', 's', 's']
    """
    set_apart = re.search(rf"(^|[\W_])({MILLISECONDS})\W*$", name, re.IGNORECASE)
    run_on = has_role(name, *_TIME_ROLES) and re.search(rf"({MILLISECONDS})$", _key(name))
    return "ms" if set_apart or run_on else "s"


def is_usual_column_name(cell: str) -> bool:
    """Whether a cell holds one of the usual column names, of any role."""
    return _key(cell) in _ALL_NAMES or _ID_ENDING.sub("", _key(cell)) in _ID_NAMES
