"""Keep a model loaded behind an HTTP interface, with a page from a file to reviewed texts."""

import argparse
import socket

from g2t_fairseq.cli.chat import chat_options
from g2t_fairseq.cli.describe import add_model_arguments
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.server.capacity import MEANINGS, Capacity
from g2t_fairseq.storage.files import read_lines
from g2t_fairseq.wording.file import wording_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The address, the models, and how much the server takes on."""
    parser.add_argument("--host", default="127.0.0.1", help="(default: only this machine)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: 8000)")
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a further name by which people reach the server, as through a proxy; repeatable",
    )
    add_model_arguments(parser)
    for name, meaning in MEANINGS.items():
        default = getattr(Capacity, name)
        meaning = f"the most {meaning} ({default:,})"
        parser.add_argument(f"--max-{name}", type=int, default=default, metavar="N", help=meaning)


def run(args: argparse.Namespace) -> None:
    """Serve until interrupted."""
    capacity = Capacity(**{name: getattr(args, f"max_{name}") for name in MEANINGS})
    try:
        import fastapi  # noqa: F401
        import uvicorn  # noqa: F401
    except ImportError:
        raise InputError('the server is an extra; install it with pip install ".[serve]"') from None
    is_v6 = ":" in args.host
    try:  # before the model loads, so that a port in use is reported at once
        family = socket.AF_INET6 if is_v6 else socket.AF_INET
        listener = socket.create_server((args.host, args.port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {args.host}, port {args.port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    from g2t_fairseq.server.models import Models
    from g2t_fairseq.server.origins import Address
    from g2t_fairseq.server.running import serve

    with listener:
        lines = list(read_lines(args.wording, args.encoding)) if args.wording else []
        wording_in(lines, args.wording)  # so that a mistake is reported with the file's name
        options = {"device": args.device, "lang": args.lang, "checker": args.checker}
        models = Models(args.model, "\n".join(lines), **options, **chat_options(args))
        host = f"[{args.host}]" if is_v6 else args.host
        url = f"http://{host}:{listener.getsockname()[1]}/"
        serve(listener, models, capacity, Address(url, args.allow_host))
