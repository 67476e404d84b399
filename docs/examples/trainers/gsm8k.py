"""App. H's experiment: Qwen2.5 on GSM8K, plain, with the rollout filter, and with random drops.

    accelerate launch gsm8k.py --out runs --method grpo --seeds 0 1 2

Defaults are the paper's where it gives them. Each finished run adds a line to results.jsonl in the
folder, and is not run again.
"""

import argparse
import itertools
import json
import re
import statistics
import time
from decimal import Decimal
from pathlib import Path

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from datasets import load_dataset
from peft import LoraConfig
from transformers import AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer

from ole.rollouts import RolloutFilter
from ole.rollouts.grpo import OleGRPOTrainer, RandomDropGRPOTrainer

MAX_PROMPT_TOKENS, GROUP, THRESHOLD, RANK = 512, 4, 0.8, 16
# TRL has neither DAPO's resampling of tied groups nor GPG's rescaling for them.
METHODS = {
    "grpo": {"loss_type": "grpo", "beta": 0.04},
    "dapo": {"loss_type": "dapo", "epsilon": 0.2, "epsilon_high": 0.28},
    "gpg": {"loss_type": "dapo", "scale_rewards": "none"},
}
# Qwen2.5 comes with a repetition penalty, which training does not use and arithmetic does not like.
GREEDY = {"do_sample": False, "repetition_penalty": 1.0}
VARIANTS = ("plain", "ole", "random")


def read_options(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, required=True)
    add("--model", default="Qwen/Qwen2.5-1.5B-Instruct", help="or Qwen/Qwen2.5-3B-Instruct")
    add("--data", default="openai/gsm8k", help="or a folder with train.jsonl and test.jsonl")
    add("--method", choices=METHODS, default="grpo")
    add("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    add("--seeds", nargs="+", type=int, default=[0, 1, 2])
    add("--warmup-steps", type=int, default=0, help="steps before any drop; Table 8 has 20")
    add("--learning-rate", type=float, default=1e-6)
    add("--max-new-tokens", type=int, default=2048)
    # The paper gives none of these.
    add("--steps", type=int, default=-1, help="by default, one pass")
    add("--batch", type=int, default=8, help="rollouts in one pass through the model")
    add("--accumulate", type=int, default=4, help="passes in one step")
    add("--instruction", default="Reason step by step, and end with the answer as a number.")
    add("--config", type=json.loads, default={}, help="more of GRPOConfig, as JSON")
    return parser.parse_args(arguments)


def last_number(text):
    numbers = re.findall(r"-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?", text)
    return Decimal(numbers[-1].replace(",", "")) if numbers else None


def correct(completions, answer, **_):
    pairs = zip(completions, answer, strict=True)
    return [float(last_number(said[0]["content"]) == last_number(truth)) for said, truth in pairs]


def load_problems(options):
    """The paper holds a fifth of the training set out. Its split is stratified, ours is not."""
    tokenizer = AutoTokenizer.from_pretrained(options.model)
    data = load_dataset(options.data, "default" if Path(options.data).is_dir() else "main")

    def as_chat(row):
        turns = ("system", options.instruction), ("user", row["question"])
        return {"prompt": [{"role": role, "content": content} for role, content in turns]}

    def fits(row):
        return len(tokenizer.apply_chat_template(row["prompt"])["input_ids"]) <= MAX_PROMPT_TOKENS

    split = data["train"].map(as_chat).filter(fits).train_test_split(0.2, seed=0)
    return split["train"], split["test"], data["test"].map(as_chat)


def accuracy(trainer, problems, options):
    """Of greedy answers. Each process takes a share."""
    tokenizer, model, marks = trainer.processing_class, trainer.model.eval(), []
    share = problems.shard(trainer.accelerator.num_processes, trainer.accelerator.process_index)
    for rows in share.iter(options.batch):
        inputs = tokenizer.apply_chat_template(
            rows["prompt"], add_generation_prompt=True, padding=True, return_tensors="pt"
        ).to(model.device)
        ids = model.generate(**inputs, **GREEDY, max_new_tokens=options.max_new_tokens)
        texts = tokenizer.batch_decode(ids[:, inputs["input_ids"].shape[1] :], True)
        marks += correct([[{"content": text}] for text in texts], rows["answer"])
    return statistics.mean(gather_object(marks))


def run(options, variant, seed, problems):
    train, validation, test = problems
    set_seed(seed)
    usual = {
        "output_dir": str(options.out / f"{options.method}-{variant}-{seed}"), "seed": seed,
        "learning_rate": options.learning_rate, "num_train_epochs": 1, "max_steps": options.steps,
        "num_generations": GROUP, "max_completion_length": options.max_new_tokens,
        "per_device_train_batch_size": options.batch,
        "gradient_accumulation_steps": options.accumulate, "logging_steps": 1, "report_to": [],
        "save_strategy": "no", "use_cpu": not torch.cuda.is_available(),
    }  # fmt: skip
    config = GRPOConfig(**usual | METHODS[options.method] | options.config)
    dropping = {"threshold": THRESHOLD, "warmup_steps": options.warmup_steps}
    select = RolloutFilter(**dropping, seed=seed)
    kind, own = {
        "plain": (GRPOTrainer, {}),
        "ole": (OleGRPOTrainer, {"rollout_filter": select}),
        "random": (RandomDropGRPOTrainer, dropping),
    }[variant]
    lora = LoraConfig(r=RANK, target_modules="all-linear")
    trainer = kind(options.model, correct, config, train, peft_config=lora, **own)
    before, started = accuracy(trainer, test, options), time.process_time()
    seconds = trainer.train().metrics["train_runtime"]
    return {
        "seconds": seconds,
        "processor_seconds": time.process_time() - started,
        "dropped": sum(entry.get("rollouts/dropped", 0) for entry in trainer.state.log_history),
        "before": before,
        "validation": accuracy(trainer, validation, options),
        "test": accuracy(trainer, test, options),
    }


def main(options):
    options.out.mkdir(parents=True, exist_ok=True)
    file, problems = options.out / "results.jsonl", load_problems(options)
    file.touch()
    done = [json.loads(line) for line in file.read_text().splitlines()]
    settings = {k: v for k, v in vars(options).items() if k not in ("out", "variants", "seeds")}
    results = {variant: [] for variant in options.variants}
    for seed, variant in itertools.product(options.seeds, options.variants):
        name = {"variant": variant, "seed": seed, "settings": settings}
        result = next((line for line in done if name.items() <= line.items()), None)
        if result is None:
            result = name | run(options, variant, seed, problems)
            if PartialState().is_main_process:
                with file.open("a") as lines:
                    print(json.dumps(result), file=lines)
        results[variant].append(result)
    for variant, runs in results.items():
        keys = ("before", "test", "dropped", "seconds", "processor_seconds")
        PartialState().print(
            variant, *(f"{k} {summary([r[k] for r in runs])}" for k in keys), sep="; "
        )


def summary(values):
    """The mean over seeds, and its standard error."""
    error = f" ± {statistics.stdev(values) / len(values) ** 0.5:.3f}" if values[1:] else ""
    return f"{statistics.mean(values):.3f}{error}"


if __name__ == "__main__":
    main(read_options())
