"""Texts and chats as people store them, split into a prompt and an answer."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from theory.errors import InputError, require

ASSISTANT = "\n\nAssistant:"  # Plain transcripts mark each answer so.
ASKERS = ("user", "human", "system")
WORDS, CALLS = ("content", "value"), ("tool_calls", "function_call")


class Turn(NamedTuple):
    text: str
    is_asked: bool = False


class Chat(NamedTuple):
    prompt: list[str]
    answer: str

    def to_embed(self, with_prompt: bool) -> str:
        """The latest turn first, so that a cut takes from the prompt before the answer."""
        return "\n\n".join([self.answer, *reversed(self.prompt if with_prompt else [])])


def is_message(item: Any) -> bool:
    return isinstance(item, Mapping) and any(key in item for key in WORDS + CALLS)


def turns_of(cell: Any, where: str) -> list[Turn]:
    """Of a text, a message, or a list of either."""
    if isinstance(cell, str | int) or (isinstance(cell, float) and cell == cell):
        cell = [str(cell)]
    try:
        turns = [_turn(item) for item in ([cell] if isinstance(cell, Mapping) else cell)]
    except (TypeError, LookupError, RecursionError):
        raise InputError(f"{where} is missing, or is neither text nor a chat of texts") from None
    require(bool(turns), f"{where} is an empty chat")
    letters = set().union(*(turn.text for turn in turns))
    require(not any("\ud800" <= c <= "\udfff" for c in letters), f"{where} has half a character")
    return turns


def split(sides: Sequence[list[Turn]], prompt: Sequence[Turn]) -> list[Chat]:
    """What the sides share is their prompt. A lone side's answer follows the last question."""
    is_transcript = all(len(turns) == 1 and ASSISTANT in turns[0].text for turns in sides)
    texts = [t[0].text.split(ASSISTANT) if is_transcript else [x.text for x in t] for t in sides]
    last = min(map(len, texts)) - 1
    shared = next((n for n in range(last) if len({each[n] for each in texts}) > 1), last)
    if len(sides) == 1 and not is_transcript:
        shared = max((n + 1 for n in range(last) if sides[0][n].is_asked), default=0)
    before = [ASSISTANT.join(texts[0][:shared])] if is_transcript else texts[0][:shared]
    # A chat often repeats the column of prompts.
    given = [turn.text for turn in prompt if not any(turn.text.strip() in text for text in before)]
    context = [text.strip() for text in given + before if text.strip()]
    joint = ASSISTANT if is_transcript else "\n\n"
    return [Chat(context, joint.join(each[shared:]).strip()) for each in texts]


def _turn(message: Any) -> Turn:
    if isinstance(message, str):
        return Turn(message)
    if not is_message(message):
        raise TypeError
    words = next((message[key] for key in WORDS if message.get(key) is not None), "")
    parts = [words] if isinstance(words, str) else list(map(_part, words))
    parts += [_call(message[key]) for key in CALLS if message.get(key) is not None]
    role = message.get("role") or message.get("from")
    return Turn("\n".join(filter(None, parts)), role in ASKERS)


def _part(part: Any) -> str:
    is_call = isinstance(part, Mapping) and part.get("type") == "tool_use"
    return _call(part) if is_call else part["text"]


def _call(call: Any) -> str:
    """Its name and arguments. An id says nothing of an answer, and Parquet pads with nulls."""

    def bare(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: bare(item) for key, item in value.items() if item is not None}
        return value

    if not isinstance(call, Mapping):
        return call if isinstance(call, str) else "\n".join(map(_call, call))
    call = bare(call.get("function") or call)
    arguments = call.get("arguments", call.get("input", ""))
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False, default=str)
    return f"{call['name']}({arguments})"
