"""Which of fairseq's generation flags each search honours. Any other is refused by name."""

from argparse import Namespace
from dataclasses import fields

from fairseq.dataclass.configs import GenerationConfig

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.tasks.config import strategy_of

_OURS = ("length_penalty", "latent_scale", "pool")
_DEFAULTS = {f.name: f.default for f in fields(GenerationConfig) if f.name != "_name"}
_DEFAULTS |= {name: getattr(Settings, name) for name in _OURS}

_ALWAYS = {"beam", "nbest", "max_len_a", "max_len_b", "retain_dropout", "retain_dropout_modules"}
_ALWAYS |= {"no_beamable_mm", "no_early_stop", "no_seed_provided", "sacrebleu"}  # change no text
_BY_FAIRSEQ = {
    *("min_len", "match_source_len", "no_repeat_ngram_size"),
    *("lenpen", "unnormalized", "unkpen", "temperature", "prefix_size", "score_reference"),
    *("sampling", "sampling_topk", "sampling_topp"),
    *("diverse_beam_groups", "diverse_beam_strength", "diversity_rate"),
}
_BY_STRATEGY = {
    "beam": {"length_penalty", "temperature"},
    "sample": {"length_penalty", "temperature"},
    "top-k": {"length_penalty", "temperature", "sampling_topk"},
    "dropout": {"length_penalty"},
    "ensemble": {"length_penalty"},
    "latent": {"length_penalty", "latent_scale"},
    "select": {"length_penalty", "latent_scale", "pool"},
}


def flag(name: str) -> str:
    """An option's name, as it is typed."""
    return "--" + name.replace("_", "-")


def check_search(args: Namespace) -> None:
    """Refuse a flag that the chosen search would ignore or fail on."""
    strategy = strategy_of(args)
    if strategy:
        Settings(strategy)  # refuses an unknown one
    honoured = _ALWAYS | _BY_STRATEGY.get(strategy, _BY_FAIRSEQ)
    for name, default in _DEFAULTS.items():
        if name not in honoured and getattr(args, name) != default:
            raise InputError(f"{flag(name)} {_where_it_works(name)}")
    if not strategy:
        _check_fairseqs_search(args)


def _where_it_works(name: str) -> str:
    strategies = [strategy for strategy, names in _BY_STRATEGY.items() if name in names]
    ways = [f"with --strategy {' or '.join(strategies)}"] * bool(strategies)
    ways += ["in fairseq's own search, without --strategy and --sampling-latent"] * (
        name in _BY_FAIRSEQ
    )
    return f"works only {', and '.join(ways)}" if ways else "is not supported by this task"


def _check_fairseqs_search(args: Namespace) -> None:
    """fairseq meets these with an assertion, or with fewer texts than were asked for."""
    if min(args.beam, args.nbest, args.temperature) <= 0:
        raise InputError("--beam, --nbest and --temperature must be above 0")
    if args.nbest > args.beam:
        raise InputError(f"--nbest {args.nbest} needs a --beam of at least that, not {args.beam}")
    if args.sampling and args.nbest != args.beam:
        raise InputError("--sampling needs --nbest and --beam to be equal")
    for name in ("sampling_topk", "sampling_topp"):
        if getattr(args, name) >= 0 and not args.sampling:
            raise InputError(f"{flag(name)} needs --sampling")
    searches = ("sampling", "diverse_beam_groups", "match_source_len", "diversity_rate")
    if len(chosen := [flag(name) for name in searches if getattr(args, name) > 0]) > 1:
        raise InputError(f"{' and '.join(chosen)} cannot be combined")
    if args.diverse_beam_groups > 0 and args.beam % args.diverse_beam_groups:
        raise InputError("--beam must be a multiple of --diverse-beam-groups")
    if args.max_len_a == 0 and args.min_len > args.max_len_b:
        raise InputError(f"--min-len must not be above --max-len-b, which is {args.max_len_b}")
