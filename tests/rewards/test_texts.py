"""Texts, through sentence-transformers and a small embedder that is made here."""

import json
import random

import pytest
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast, set_seed

from ole import RewardModel
from theory.errors import InputError

pytestmark = pytest.mark.xdist_group("torch")
WORDS = ["<pad>", "<unknown>", "good", "bad", "tea", "cup", "pot", "leaf"]


def make_embedder(folder, seed):
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "<unknown>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=words, pad_token="<pad>", model_max_length=12
    )
    tokenizer.save_pretrained(folder)
    set_seed(seed)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(WORDS), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    return folder


def records(count):
    rng = random.Random(0)
    fillers = [" ".join(rng.choices(WORDS[4:], k=2)) for _ in range(count)]
    return [{"prompt": "tea", "chosen": f"good {f}", "rejected": f"bad {f}"} for f in fillers]


@pytest.mark.parametrize("with_prompts", [False, True])
def test_each_text_is_embedded_once_and_answers_are_ranked(with_prompts, tmp_path, monkeypatch):
    seen, encode = [], SentenceTransformer.encode

    def noting(self, texts, **options):
        seen.extend(texts)
        return encode(self, texts, **options)

    monkeypatch.setattr(SentenceTransformer, "encode", noting)
    embedder = str(make_embedder(tmp_path, 0))
    RewardModel.fit(records(200), embedder, with_prompts=with_prompts).save(tmp_path / "model")
    assert len(seen) == len(set(seen)) == 2 * 16 + 1
    model = RewardModel.load(tmp_path / "model")
    assert model.score(["bad pot", "good pot", "bad"], prompt="tea").mean.argmax() == 1
    assert seen[-1] == ("bad\n\ntea" if with_prompts else "bad")


def test_a_model_names_its_embedder_and_refuses_another(tmp_path, ole_command):
    pairs, model, embedder = tmp_path / "pairs.json", tmp_path / "model", tmp_path / "first"
    pairs.write_text(json.dumps([*records(40), {"chosen": "good " * 13, "rejected": "bad"}]))
    make_embedder(embedder, 0)
    code, _, err = ole_command("reward", "fit", pairs, "--out", model, "--embed", embedder)
    assert code == 0 and "distinct texts were cut short, at 12 tokens" in err and ": 1 of " in err

    predicted = ole_command("reward", "predict", model, pairs, "--json")[1]
    assert json.loads(predicted)["log_loss"] < 0.2
    moved = embedder.rename(tmp_path / "moved")
    assert (
        ole_command("reward", "predict", model, pairs, "--json", "--embed", moved)[1] == predicted
    )
    make_embedder(embedder, 1)
    code, _, err = ole_command("reward", "predict", model, pairs)
    assert code == 2 and "is not the embedder" in err
    (embedder / "model.safetensors").unlink()
    code, _, err = ole_command("reward", "predict", model, pairs)
    assert code == 2 and "cannot load the embedder" in err


def test_a_prefix_opens_every_text_and_is_saved(tmp_path):
    embedder = str(make_embedder(tmp_path, 0))
    RewardModel.fit(records(40), embedder, prefix="tea ").save(tmp_path / "model")
    by_hand = [{side: f"tea {text}" for side, text in row.items()} for row in records(40)]
    found = RewardModel.load(tmp_path / "model").score(["good cup"]).mean
    assert found == pytest.approx(RewardModel.fit(by_hand, embedder).score(["tea good cup"]).mean)


def test_prompts_that_are_asked_for_must_be_there(tmp_path):
    embedder, bare = str(make_embedder(tmp_path, 0)), {"chosen": "good", "rejected": "bad"}
    with pytest.raises(InputError, match="column named prompt"):
        RewardModel.fit([bare], embedder, with_prompts=True)
    with pytest.warns(UserWarning, match="2 of 8 answers have no prompt"):
        RewardModel.fit([bare, *records(3)], embedder, with_prompts=True)


def test_an_embedder_that_cannot_encode_is_named(tmp_path):
    make_embedder(tmp_path, 0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=1, num_hidden_layers=1, **sizes)).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="cannot encode texts"):
        RewardModel.fit(records(4), str(tmp_path))
