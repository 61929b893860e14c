"""Keep a model loaded behind an HTTP interface, with a page on which to try it."""

import argparse
import socket
import sys

from g2t_fairseq.cli.describe import add_model_arguments
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.server.capacity import Capacity
from g2t_fairseq.wording.file import read_wording

_LIMITS = {
    "body": "bytes in a request",
    "triples": "triples in a graph to describe",
    "queue": "requests that may wait",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The address, the models, and how much the server takes on."""
    parser.add_argument("--host", default="127.0.0.1", help="(default: only this machine)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: 8000)")
    add_model_arguments(parser)
    for name, meaning in _LIMITS.items():
        default = getattr(Capacity, name)
        meaning = f"the most {meaning} ({default:,})"
        parser.add_argument(f"--max-{name}", type=int, default=default, metavar="N", help=meaning)


def run(args: argparse.Namespace) -> None:
    """Serve until interrupted."""
    capacity = Capacity(**{name: getattr(args, f"max_{name}") for name in _LIMITS})
    try:
        import fastapi  # noqa: F401
        import uvicorn
    except ImportError:
        raise InputError('the server is an extra; install it with pip install ".[serve]"') from None
    is_v6 = ":" in args.host
    try:  # before the model loads, so that a port in use is reported at once
        family = socket.AF_INET6 if is_v6 else socket.AF_INET
        listener = socket.create_server((args.host, args.port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {args.host}, port {args.port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    from g2t_fairseq.describing.describer import Describer
    from g2t_fairseq.server.app import create_app

    with listener:
        checking = {"checker": args.checker, "wording": read_wording(args.wording, args.encoding)}
        describer = Describer(args.model, device=args.device, lang=args.lang, **checking)
        app = create_app(describer, capacity)
        host = f"[{args.host}]" if is_v6 else args.host
        print(f"Serving at http://{host}:{listener.getsockname()[1]}/", file=sys.stderr, flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
