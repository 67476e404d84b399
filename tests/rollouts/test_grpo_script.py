"""The script for App. H, end to end on a tiny model and made-up problems."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from datasets import Dataset

from .tiny_grpo import model_and_tokenizer

pytestmark = pytest.mark.xdist_group("torch")
SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "docs/examples/trainers/gsm8k.py"))


def test_it_runs_each_variant_once(tmp_path, capsys):
    for part in model_and_tokenizer():
        part.save_pretrained(tmp_path / "model")
    (data := tmp_path / "data").mkdir()
    problems = [{"question": f"{n % 5 + 1} 1", "answer": f"so #### {n % 5 + 1}"} for n in range(20)]
    for name in ("train", "test"):
        (data / f"{name}.jsonl").write_text("\n".join(map(json.dumps, problems)))
    arguments = f"--out {tmp_path} --model {tmp_path / 'model'} --data {data} --seeds 0 --steps 2"
    arguments += ' --max-new-tokens 3 --warmup-steps 1 --config {"save_strategy":"epoch"}'
    for _ in range(2):
        SCRIPT["main"](SCRIPT["read_options"](arguments.split()))
    lines = list(map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines()))
    dropped = [(line["variant"], line["dropped"]) for line in lines]
    assert dropped == [("plain", 0), ("ole", 6), ("random", 6)]
    assert (tmp_path / "grpo-ole-0/checkpoint-2/rollout_filter.npz").exists()
    assert "random; before" in capsys.readouterr().out


def test_a_models_own_repetition_penalty_does_not_change_its_marks():
    model, tokenizer = model_and_tokenizer()
    alone = SimpleNamespace(num_processes=1, process_index=0)
    trainer = SimpleNamespace(processing_class=tokenizer, model=model, accelerator=alone)
    prompts = [f"{a} {b}" for a in "12345" for b in "12345"]
    greedy = model.generate(**tokenizer(prompts, return_tensors="pt"), max_new_tokens=4)
    chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
    answers = tokenizer.batch_decode(greedy[:, 2:], True)
    problems = Dataset.from_dict({"prompt": chats, "answer": answers})
    model.generation_config.repetition_penalty = 50.0
    assert SCRIPT["accuracy"](trainer, problems, SimpleNamespace(batch=25, max_new_tokens=4)) == 1


@pytest.mark.parametrize(
    ("said", "mark"), [("It is 1,200.", 1), ("1200.0", 1), ("1,200 or 3", 0), ("-1200", 0), ("", 0)]
)
def test_the_last_number_is_the_answer(said, mark):
    assert SCRIPT["correct"]([[{"content": said}]], ["2 · 600\n#### 1200"]) == [mark]
