"""The public names and flags of the installed version, as `surface.json` lists them."""

import argparse
import inspect

import g2t_fairseq

METHODS = {
    "Describer": ("describe", "describe_all", "describe_checked"),
    "Coherence": ("score", "order", "evaluate"),
}


def public_api():
    """Each function's arguments, as their name, kind and default."""
    found = {name: getattr(g2t_fairseq, name) for name in g2t_fairseq.__all__}
    found |= {f"{c}.{m}": getattr(found[c], m) for c, names in METHODS.items() for m in names}
    del found["InputError"]
    return {
        name: [
            [p.name, p.kind.name, "required" if p.default is p.empty else repr(p.default)]
            for p in inspect.signature(function).parameters.values()
        ]
        for name, function in found.items()
    }


def flags(parser, command):
    """Each command's flags and positional arguments."""
    found = {command: {}}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                found |= flags(inner, f"{command} {name}")
            continue
        for name in action.option_strings or [action.metavar]:
            found[command][name] = {
                "values": action.nargs,
                "required": action.required,
                "choices": list(action.choices or ()),
                "default": action.default,
            }
    return found


def fairseq_flags():
    """The plugin's own flags of fairseq's commands, and their defaults."""
    from dataclasses import fields

    from fairseq import models, registry, tasks

    import g2t_fairseq.tasks.graph_to_text  # noqa: F401

    configs = tasks.TASK_DATACLASS_REGISTRY | models.MODEL_DATACLASS_REGISTRY
    for each in registry.REGISTRIES.values():
        configs |= each["dataclass_registry"]
    return {
        name: {f.name: f.default for f in fields(config) if f.metadata.get("help", "=")[0] != "="}
        for name, config in configs.items()
        if config.__module__.startswith("g2t_fairseq")
    }
