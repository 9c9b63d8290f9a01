"""What the usual column names mean."""

import re

from ..words import fold

# Each role's names, likeliest first, as `_key` spells them.
_ROLES = {
    "word": "word words checkedwords recalledword itemname item items response recall recalled entry "
    "exemplar term stimulus noun token 词 词语 单词 词汇 詞 詞語 單詞 詞彙",
    "level": "supercategory superordinate domain domains 领域 領域 大类 大類 category categories "
    "categoryname semanticcategory 类别 類別 分类 分類 范畴 "
    "subcategory subordinate subgroup 子类 子類 小类 level",
    "participant": "subject participant subjectid participantid subj sub sid pid patient patientid id "
    "被试 受试者 被試 受試者 参与者 编号 編號",
    "list": "session ses visit run block list listnumber trial sequence 列表 试次 試次 序列",
    "onset": "onset onsets onsetms onsettime responseonsettime",
    "pause_after": "pauseafter pauseafters pauseafterms",
    "pause_before": "pausebefore pausebefores pausebeforems",
    "time": "responsetime time times timems rt irt latency pause pauses pausems 时间 時間 停顿 停頓",
    "attribute": "size length frequency freq note notes comment comments remark remarks 备注 備註",
    "other": "group class cluster type name label alias misspelling variant correct correction",
}
_NAMES = {role: names.split() for role, names in _ROLES.items()}
_KNOWN = {name for names in _NAMES.values() for name in names}


def _key(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=level)[\W_]*\d+$", "", fold(name))


def rank(name: str, role: str) -> int | None:
    """A name's place among those of a role, or None. Level names run from coarse to fine."""
    return _NAMES[role].index(_key(name)) if _key(name) in _NAMES[role] else None


def named(columns: tuple[str, ...], role: str) -> list[str]:
    """The columns whose names suggest a role, likeliest first.

    >>> named(("Item name", "RT", "Word"), "word")
    ['Word', 'Item name']
    """
    ranks = {column: at for column in columns if (at := rank(column, role)) is not None}
    return sorted(ranks, key=lambda name: (ranks[name], re.sub(r"\D", "", name).zfill(3)))


def familiar(cell: str) -> bool:
    """Whether a cell reads like a column name."""
    return _key(cell) in _KNOWN
