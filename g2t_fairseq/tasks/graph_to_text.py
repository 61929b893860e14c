"""The fairseq task. Importing this registers the whole plugin."""

import argparse
from functools import cached_property
from typing import Any

import torch
from fairseq.dataclass.configs import GenerationConfig
from fairseq.tasks import FairseqTask, register_task

import g2t_fairseq.criterions.kl_threshold
import g2t_fairseq.optim.muon
import g2t_fairseq.optim.trapezoid  # noqa: F401
from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import check_models
from g2t_fairseq.graphs.formats.lines import parse_graph
from g2t_fairseq.graphs.formats.records import read_json
from g2t_fairseq.models.codec import Codec
from g2t_fairseq.models.dictionary import GraphDictionary, TextDictionary
from g2t_fairseq.models.precision import autocast
from g2t_fairseq.models.protocol import Model
from g2t_fairseq.storage.prepared import Prepared
from g2t_fairseq.tasks import validation
from g2t_fairseq.tasks.checkpoint import read_checkpoint, stored_codec, task_state
from g2t_fairseq.tasks.config import GraphToTextConfig, strategy_of
from g2t_fairseq.tasks.dataset import GraphDataset, TrainingDataset
from g2t_fairseq.tasks.generator import Generator


@register_task("graph_to_text", dataclass=GraphToTextConfig)
class GraphToTextTask(FairseqTask):
    """Trains and decodes any model that follows the protocol. The methods are fairseq's hooks."""

    cfg: GraphToTextConfig
    codec: Codec  # a checkpoint's, or else learned from the data when the model is built
    _from_checkpoint = False
    _lines_read = 0  # by fairseq-interactive

    @classmethod
    def add_args(cls, parser: argparse.ArgumentParser) -> None:
        super().add_args(parser)
        for action in parser._actions:
            if action.dest == "data":  # fairseq-interactive needs only a checkpoint
                action.nargs, action.required = "?", False

    @classmethod
    def setup_task(cls, cfg: GraphToTextConfig, **named: Any) -> "GraphToTextTask":
        # In half precision torch may choose cuDNN's attention, which compiles a kernel for each
        # new shape. Every batch has new shapes, and so has every step of a search.
        torch.backends.cuda.enable_cudnn_sdp(False)
        return cls(cfg, **named)

    @cached_property
    def prepared(self) -> Prepared:
        """The folder that the command was given."""
        if self.cfg.data is None:
            raise InputError("name a folder that `g2t prepare` made")
        return Prepared(self.cfg.data)

    @property
    def target_dictionary(self) -> TextDictionary:
        return TextDictionary(lambda: self.codec)

    @property
    def source_dictionary(self) -> GraphDictionary:
        return GraphDictionary(lambda: self.codec)

    def codec_for(self, codec_class: type[Codec], model_cfg: Any) -> Codec:
        """The codec of a model that is being built."""
        if not self._from_checkpoint:
            start = self.cfg.starts_from
            earlier = None if start is None else read_checkpoint(start).codec
            self.codec = codec_class.learn(self.prepared, model_cfg, self.cfg.augment, earlier)
        return self.codec

    def state_dict(self) -> dict[str, Any]:
        return task_state(self.codec)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        codec = stored_codec(state_dict, "checkpoint")
        if self._from_checkpoint and codec.dictionary != self.codec.dictionary:
            raise InputError("the checkpoints' dictionaries differ")
        self.codec, self._from_checkpoint = codec, True

    def has_sharded_data(self, split: str) -> bool:
        return False

    def load_dataset(self, split: str, *_: Any, **__: Any) -> None:
        if self.codec.corpus_vocabulary not in (None, self.prepared.vocabulary):
            raise InputError("does not match the checkpoint's dictionary", self.cfg.data)
        records = self.prepared.records(split)
        if split == "train" and not self._from_checkpoint:
            draw = self.codec.epochs(records, self.cfg.augment)
            self.datasets[split] = TrainingDataset(draw, self.codec, self.cfg.seed)
        else:
            self.datasets[split] = GraphDataset(self.codec.examples(records), self.codec)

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
            model = next(m for m in model.modules() if isinstance(m, Model))  # less any wrapper
            settings = self._settings(self._strategy or ("latent" if model.has_latent else "beam"))
            log |= validation.text_statistics(model, sample, settings)
        return loss, size, log

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        validation.log_text_scores(logging_outputs)

    @property
    def _strategy(self) -> str:
        return strategy_of(self.cfg)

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
            return Generator(self.codec, stock)
        bounds = {name: getattr(args, name) for name in ("max_len_a", "max_len_b")}
        is_bounded = any(getattr(GenerationConfig, name) != bounds[name] for name in bounds)
        settings = self._settings(
            self._strategy,
            **(bounds if is_bounded else {}),
            n=args.nbest,
            beam=args.beam,
            temperature=args.temperature,
            top_k=args.sampling_topk if args.sampling_topk > 0 else Settings.top_k,
        )
        check_models(models, settings)
        torch.manual_seed(settings.seed)  # fairseq seeds only when --seed is given
        return Generator(self.codec, settings)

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
                graph = Graph.of(triples)
                size = len(graph.facts)
                limits.require_at_most(limits.MODEL_TRIPLES, size, "triples in a graph", where)
                rows.append(self.codec.graph_ids(graph))
        return [torch.tensor(row) for row in rows], [len(row) for row in rows]

    def build_dataset_for_inference(
        self, src_tokens: list[torch.Tensor], src_lengths: list[int], constraints: Any = None
    ) -> GraphDataset:
        if constraints is not None:
            raise InputError("--constraints is not supported")
        graphs = [self.codec.graph_of(row.tolist()) for row in src_tokens]
        return GraphDataset([self.codec.example(graph) for graph in graphs], self.codec)
