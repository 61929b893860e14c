"""Everything that patches fairseq 0.12.2, so that it runs on Python 3.10-3.12 and torch >= 2.6.

g2t_fairseq.pth imports this at start-up. It does nothing until a module named in FIXES is
imported, and changes no file. Each fix gets the module and a function that executes its code.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import SimpleNamespace
from typing import Any

Run = Callable[[], None]
PACKAGE = "g2t_fairseq"
TASK = "graph_to_text"


def hashable_configs(module: Any, run: Run) -> None:
    """Python >= 3.11 refuses unhashable dataclass defaults (`a: Config = Config()`)."""
    dataclasses: Any = import_module("dataclasses")
    real = dataclasses.dataclass

    def dataclass(cls: Any = None, **options: Any) -> Any:
        if cls is None:
            return lambda later: dataclass(later, **options)
        cls = real(cls, **options)
        if cls.__module__ == module.__name__ and cls.__hash__ is None:
            cls.__hash__ = object.__hash__
        return cls

    dataclasses.dataclass = dataclass
    try:
        run()
    finally:
        dataclasses.dataclass = real


def hydra_plugin_scan(module: Any, run: Run) -> None:
    """hydra 1.0 calls finder.find_module(), which Python 3.12 removed."""
    from pkgutil import walk_packages

    run()
    if sys.modules["hydra"].__version__.startswith("1.0."):
        finder = SimpleNamespace(find_module=lambda _: SimpleNamespace(load_module=import_module))
        module.pkgutil = SimpleNamespace(
            walk_packages=lambda **kw: ((finder, *found[1:]) for found in walk_packages(**kw))
        )


def quick_option_copies(module: Any, run: Run) -> None:
    """omegaconf 2.0 copies the whole tree of options along with each value, which costs every
    command seconds. As in 2.1, a copy shares its parent until a container adopts it."""
    from copy import copy, deepcopy

    run()

    def copy_into(node: Any, twin: Any, memo: Any = None) -> None:
        metadata = copy(node._metadata)
        metadata.flags = copy(metadata.flags)
        twin.__dict__ = node.__dict__ | {"_metadata": metadata, "_val": deepcopy(node._val, memo)}

    module.ValueNode._deepcopy_impl = copy_into


def safe_checkpoints(module: Any, run: Run) -> None:
    """torch >= 2.6 loads weights only; a checkpoint may hold a Namespace and numpy scalars."""
    import argparse

    import numpy as np
    import torch

    run()
    scalar: Any = np.float64(0).__reduce__()[0]
    dtypes = [type(np.dtype(code)) for code in ("f4", "f8", "i4", "i8")]
    torch.serialization.add_safe_globals([argparse.Namespace, scalar, np.dtype, *dtypes])


def broadcast_between_ranks(module: Any, run: Run) -> None:
    """A multi-process resume sends its state to the other ranks through torch.load."""
    run()

    def broadcast(state: Any, src_rank: int, group: Any, dist_device: Any) -> Any:
        box = [state]
        module.dist.broadcast_object_list(box, src_rank, group, dist_device)
        return box[0]

    module._broadcast_object_slow = broadcast


def atomic_copy(module: Any, run: Run) -> None:
    """checkpoint_last.pt is overwritten in place by a copy, so a kill could leave it empty."""
    run()
    manager, real = module.PathManager, module.PathManager.copy

    def copy(src_path: str, dst_path: str, overwrite: bool = False) -> Any:
        if not (overwrite and manager.supports_rename(dst_path)):
            return real(src_path, dst_path, overwrite)
        result = real(src_path, dst_path + ".tmp", overwrite)
        os.replace(dst_path + ".tmp", dst_path)
        return result

    manager.copy = staticmethod(copy)


def keep_logging(module: Any, run: Run) -> None:
    """Being imported, two speech tasks set up the logging of the program that uses fairseq."""
    import logging

    placeholder = logging.NullHandler()  # basicConfig does nothing once there is a handler
    if "fairseq_cli" not in sys.modules:
        logging.root.addHandler(placeholder)
    try:
        run()
    finally:
        logging.root.removeHandler(placeholder)


def _names_this_plugin(user_dir: str | None) -> bool:
    return os.path.basename(os.path.normpath(user_dir or ".")) == PACKAGE


def _require_installed_code(user_dir: str) -> None:
    """Python has imported this package already, so another copy of it cannot be run."""
    from pathlib import Path

    installed = Path(__file__).parent
    if user_dir == PACKAGE or Path(user_dir).resolve() == installed.resolve():
        return
    for file in installed.rglob("*.py"):
        twin = Path(user_dir, file.relative_to(installed))
        if not twin.is_file() or twin.read_bytes() != file.read_bytes():
            sys.exit(
                f"error: --user-dir {user_dir} differs from the installed {installed}. Install it,"
                f" or put its parent on PYTHONPATH; `--user-dir {PACKAGE}` runs the installed one"
            )


def user_dir_by_name(module: Any, run: Run) -> None:
    """`--user-dir g2t_fairseq` means the installed package, whatever the working directory."""
    run()
    real = module.import_user_module

    def import_user_module(args: Any) -> None:
        if _names_this_plugin(getattr(args, "user_dir", None)):
            _require_installed_code(args.user_dir)
            import_module(f"{PACKAGE}.tasks.graph_to_text")
        else:
            real(args)

    module.import_user_module = import_user_module


def plugin_arguments(module: Any, run: Run) -> None:
    """With this plugin, `--task` defaults to ours, whose options are checked before work starts."""
    import argparse

    run()
    real = module.parse_args_and_arch

    def parse_args_and_arch(parser: Any, input_args: Any = None, *rest: Any, **named: Any) -> Any:
        peek = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        peek.add_argument("--user-dir")
        peek.add_argument("--tpu", action="store_true")
        given = peek.parse_known_args(input_args)[0]
        if not _names_this_plugin(given.user_dir):
            return real(parser, input_args, *rest, **named)
        parser.set_defaults(task=TASK)
        parsed = real(parser, input_args, *rest, **named)
        args = parsed[0] if isinstance(parsed, tuple) else parsed
        args.tpu = given.tpu  # fairseq takes --bf16 to imply --tpu
        # With `suppress_defaults`, fairseq has come through here already, with all the options.
        if getattr(args, "task", None) == TASK and not named.get("suppress_defaults"):
            import_module(f"{PACKAGE}.tasks.preflight").check_command(args)
        return parsed

    module.parse_args_and_arch = parse_args_and_arch


def hydra_options(module: Any, run: Run) -> None:
    """fairseq-hydra-train parses no arguments, so its options are checked as training is called."""
    run()
    real = module.call_main

    def call_main(cfg: Any, *rest: Any, **named: Any) -> None:
        by_hydra = import_module("hydra.core.hydra_config").HydraConfig.initialized()
        if not (by_hydra and _names_this_plugin(cfg.common.user_dir)):
            return real(cfg, *rest, **named)
        import_module("fairseq.utils").import_user_module(cfg.common)
        try:
            if cfg.task and cfg.task.get("_name") == TASK:
                import_module(f"{PACKAGE}.tasks.preflight").check_hydra_config(cfg)
            return real(cfg, *rest, **named)
        except import_module(PACKAGE).InputError as error:  # hydra would print a traceback
            sys.exit(f"error: {error}")

    module.call_main = call_main


def exported_options(module: Any, run: Run) -> None:
    """fairseq-validate builds its task and criterion from options that an export lacks."""
    run()
    real = module.overwrite_args_by_name

    def overwrite_args_by_name(cfg: Any, overrides: Any) -> None:
        if "common" not in cfg and getattr(cfg.get("task", None), "_name", None) == TASK:
            import_module(f"{PACKAGE}.tasks.checkpoint").complete_export(cfg)
        real(cfg, overrides)

    module.overwrite_args_by_name = overwrite_args_by_name


FIXES = {
    "hydra.conf": [hashable_configs],
    "hydra.core.plugins": [hydra_plugin_scan],
    "omegaconf.nodes": [quick_option_copies],
    "fairseq.dataclass.configs": [hashable_configs],
    "fairseq.models.transformer.transformer_config": [hashable_configs],
    "fairseq.checkpoint_utils": [safe_checkpoints, exported_options],
    "fairseq.distributed.utils": [broadcast_between_ranks, hydra_options],
    "fairseq.file_io": [atomic_copy],
    "fairseq.options": [plugin_arguments],
    "fairseq.tasks": [keep_logging],
    "fairseq.utils": [user_dir_by_name],
}


class Finder:
    """Wraps the loading of each module in FIXES."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Python's hook for finding a module."""
        # pytest puts a finder ahead of this one, which would load hydra, a pytest plugin, unfixed.
        finders: list[Any] = sys.meta_path
        if finders[0] is not Finder and Finder in finders:
            finders.insert(0, finders.pop(finders.index(Finder)))
        if name not in FIXES:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec is not None:
            loader: Any = spec.loader
            real = loader.exec_module

            def exec_module(module: Any) -> None:
                run = partial(real, module)
                for fix in FIXES[name]:
                    run = partial(fix, module, run)
                run()

            loader.exec_module = exec_module
        return spec


sys.meta_path.insert(0, Finder)
