"""Runs spaCy's training loop, and can take up an interrupted run from its last checkpoint."""

import gc
import shutil
import sys
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.cli._util import setup_gpu
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_loop
from thinc.api import Config

from .parallel import in_processes
from .registered import STEPS_KEY

# The training data is millions of small objects, which the collector would otherwise walk every few steps.
_COLLECT_AFTER = 50_000


def train(config_path: Path, output: Path, overrides: dict[str, Any], gpu_id: int = -1, processes: int = 1) -> None:
    config = util.load_config(config_path, overrides=overrides, interpolate=False)
    # A run may only take up its own checkpoint, but its length may change.
    started, settings = output / "unfinished.cfg", config.to_str(interpolate=False)
    is_same_run = started.is_file() and _but_length(started.read_text(encoding="utf-8")) == _but_length(settings)
    done = _resume(config, output) if is_same_run else 0
    config["training"]["optimizer"]["learn_rate"]["total_steps"] = config["training"]["max_steps"]
    config["training"]["before_update"] = {"@callbacks": "spacy-sprl.before_step.v1", "steps_done": done}
    output.mkdir(parents=True, exist_ok=True)
    if not done:
        for stale in ("checkpoint", "model-last"):
            shutil.rmtree(output / stale, ignore_errors=True)
    started.write_text(settings, encoding="utf-8")
    work = partial(_run, config.to_str(interpolate=False), output, gpu_id)
    if processes > 1:
        in_processes(work, processes)
    else:
        work(0)
    # The last weights are the ones that are used: a sample of dev is too small to choose between checkpoints.
    for unused in ("checkpoint", "model-best"):
        shutil.rmtree(output / unused, ignore_errors=True)
    started.unlink()


def _but_length(settings: str) -> list[str]:
    return [line for line in settings.splitlines() if not line.startswith(("max_steps =", "total_steps ="))]


def _run(settings: str, output: Path, gpu_id: int, rank: int) -> None:
    """Only the first process reports and saves."""
    gc.set_threshold(_COLLECT_AFTER, 50, 1000)
    config = Config().from_str(settings, interpolate=False)
    if rank:
        config["corpora"]["train"]["seed"] = 1000 * rank + config["system"]["seed"]
        config["corpora"]["dev"]["limit"] = 1
        config["training"]["logger"] = {"@loggers": "spacy.ConsoleLogger.v3", "console_output": False}
    setup_gpu(gpu_id, silent=bool(rank))
    nlp = init_nlp(config, use_gpu=gpu_id)
    run_loop(nlp, None if rank else output, use_gpu=gpu_id, stdout=StringIO() if rank else sys.stdout)


def _resume(config: Config, output: Path) -> int:
    """Point the config at an unfinished run's weights and the rest of its schedule. Returns the steps done."""
    # The loop deletes model-last when it starts, so the weights wait in another folder.
    last, checkpoint = output / "model-last", output / "checkpoint"
    if (last / "vocab").is_dir():
        shutil.rmtree(checkpoint, ignore_errors=True)
        last.rename(checkpoint)
    total = config["training"]["max_steps"]
    done = srsly.read_json(checkpoint / "meta.json").get(STEPS_KEY, total) if checkpoint.is_dir() else total
    if done >= total:
        return 0
    print(f"Resuming after step {done} of {total}.")
    config["components"] = {name: {"source": str(checkpoint)} for name in config["nlp"]["pipeline"]}
    config["training"]["max_steps"] = total - done
    rate = config["training"]["optimizer"]["learn_rate"]
    rate["initial_rate"] *= 1 - done / total
    rate["warmup_steps"] = min(rate["warmup_steps"], (total - done) // 10)
    config["system"]["seed"] += done
    return done
