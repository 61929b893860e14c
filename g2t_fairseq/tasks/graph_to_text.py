"""The fairseq task. Importing this registers the whole plugin."""

import argparse
from functools import cached_property
from typing import Any

import torch
from fairseq.tasks import FairseqTask, register_task

import g2t_fairseq.criterions.kl_threshold
import g2t_fairseq.optim.muon
import g2t_fairseq.optim.trapezoid  # noqa: F401
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import check_models
from g2t_fairseq.io.prepared import Example, Prepared
from g2t_fairseq.io.read_json import read_json
from g2t_fairseq.io.read_typed import parse_graph
from g2t_fairseq.models.cge import levi
from g2t_fairseq.models.cge.familiar import Familiar
from g2t_fairseq.models.cge.model import Cge
from g2t_fairseq.models.cge.vocabulary import Vocabulary
from g2t_fairseq.models.precision import autocast
from g2t_fairseq.tasks import validation
from g2t_fairseq.tasks.checkpoint import TaskState, read_checkpoint
from g2t_fairseq.tasks.config import GraphToTextConfig
from g2t_fairseq.tasks.dataset import GraphDataset, TrainingDataset
from g2t_fairseq.tasks.dictionary import TextDictionary
from g2t_fairseq.tasks.generator import StockGenerator, StrategyGenerator


@register_task("graph_to_text", dataclass=GraphToTextConfig)
class GraphToTextTask(FairseqTask):
    cfg: GraphToTextConfig
    _lines_read = 0  # by fairseq-interactive

    @classmethod
    def add_args(cls, parser: argparse.ArgumentParser) -> None:
        super().add_args(parser)
        for action in parser._actions:
            if action.dest == "data":  # fairseq-interactive needs only a checkpoint
                action.nargs, action.required = "?", False

    @cached_property
    def prepared(self) -> Prepared:
        if self.cfg.data is None:
            raise InputError("name a folder that `g2t prepare` made")
        return Prepared(self.cfg.data)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The prepared data's, unless a checkpoint is loaded first."""
        return self.prepared.vocabulary

    @cached_property
    def target_dictionary(self) -> TextDictionary:
        return TextDictionary(self.vocabulary)

    @property
    def source_dictionary(self) -> TextDictionary:
        return self.target_dictionary

    @cached_property
    def familiar(self) -> Familiar:
        """What this training will have shown the model, unless a checkpoint is loaded first."""
        training = self.prepared.examples("train")
        own = Familiar.of(training, augmented=self.cfg.augment > 0)
        if self.cfg.starts_from is None:
            return own
        return own.after(read_checkpoint(self.cfg.starts_from)[1].familiar, training)

    def state_dict(self) -> dict[str, Any]:
        return TaskState(self.vocabulary, self.familiar).stored()

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        stored = TaskState.from_stored(state_dict, "checkpoint")
        if "vocabulary" in vars(self):
            self._require_same(self.vocabulary, stored.vocabulary)
        self.vocabulary, self.familiar = stored

    def _require_same(self, one: Vocabulary, other: Vocabulary) -> None:
        if one != other:
            raise InputError("does not match the checkpoint's dictionary", self.cfg.data)

    def has_sharded_data(self, split: str) -> bool:
        return False

    def load_dataset(self, split: str, *_: Any, **__: Any) -> None:
        self._require_same(self.prepared.vocabulary, self.vocabulary)
        examples = self.prepared.examples(split)
        if split == "train":
            self.datasets[split] = TrainingDataset(
                examples, self.vocabulary, self.familiar, self.cfg.augment, self.cfg.seed
            )
        else:
            self.datasets[split] = GraphDataset(examples, self.familiar)

    def train_step(
        self,
        sample: dict[str, Any],
        model: Any,
        criterion: Any,
        optimizer: Any,
        update_num: int,
        ignore_grad: bool = False,
    ) -> Any:
        def forward(*arguments: Any) -> Any:
            with autocast(str(self.cfg.precision), next(model.parameters())):
                return criterion(*arguments)

        return super().train_step(sample, model, forward, optimizer, update_num, ignore_grad)

    def valid_step(self, sample: dict[str, Any], model: Any, criterion: Any) -> Any:
        if "texts" not in sample:
            raise InputError("cannot validate on graphs that have no references", self.cfg.data)
        loss, size, log = super().valid_step(sample, model, criterion)
        if self.cfg.eval_texts or self.cfg.best_checkpoint_metric in validation.METRICS:
            model = next(m for m in model.modules() if isinstance(m, Cge))  # less any wrapper
            settings = self._settings(self._strategy or ("latent" if model.has_latent else "beam"))
            log |= validation.text_statistics(model, sample, self.vocabulary, settings)
        return loss, size, log

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        validation.log_text_scores(logging_outputs)

    @property
    def _strategy(self) -> str:
        if self.cfg.sampling_latent and self.cfg.strategy not in ("", "latent"):
            raise InputError(f"--sampling-latent contradicts --strategy {self.cfg.strategy}")
        return "latent" if self.cfg.sampling_latent else self.cfg.strategy

    def _settings(self, strategy: str, **more: Any) -> Settings:
        cfg = self.cfg
        return Settings(
            strategy=strategy,
            seed=cfg.seed,
            length_penalty=cfg.length_penalty,
            latent_scale=cfg.latent_scale,
            pool=cfg.pool,
            **more,
        )

    def build_generator(self, models: list[Any], args: Any, *rest: Any, **named: Any) -> Any:
        if not self._strategy:
            stock = super().build_generator(models, args, *rest, **named)
            return StockGenerator(self.vocabulary, stock)
        if args.sampling or args.score_reference or args.lenpen != 1:
            raise InputError(
                "--sampling, --score-reference and --lenpen are for fairseq's own search;"
                " with a strategy, use --strategy sample and --length-penalty"
            )
        settings = self._settings(
            self._strategy,
            n=args.nbest,
            beam=args.beam,
            temperature=args.temperature,
            top_k=args.sampling_topk if args.sampling_topk > 0 else Settings.top_k,
        )
        check_models(models, settings)
        torch.manual_seed(settings.seed)  # fairseq seeds only when --seed is given
        return StrategyGenerator(self.vocabulary, settings)

    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Any
    ) -> tuple[list[torch.Tensor], list[int]]:
        """A line is a JSON record, or `subject | predicate | object ; subject | …`."""
        rows = []
        for line in lines:
            self._lines_read += 1
            where = f"input, line {self._lines_read}"
            line = line.removeprefix("\ufeff")
            if line.startswith("{"):
                triples = next(read_json([line], "input", self._lines_read)).triples
            else:
                triples = parse_graph(line, where)
            if line and not triples:
                raise InputError("no triples", where)
            if triples:  # a blank line is skipped
                rows.append(levi.from_triples(triples, self.vocabulary, where).linearised())
        return [torch.tensor(row) for row in rows], [len(row) for row in rows]

    def build_dataset_for_inference(
        self, src_tokens: list[torch.Tensor], src_lengths: list[int], constraints: Any = None
    ) -> GraphDataset:
        if constraints is not None:
            raise InputError("--constraints is not supported")
        graphs = [levi.from_linearised(row.tolist(), self.vocabulary) for row in src_tokens]
        return GraphDataset([Example(graph, [], []) for graph in graphs], self.familiar)
