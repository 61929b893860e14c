"""Asking a chat model. The `openai` client waits and tries again after a timeout, 429 or 5xx."""

import hashlib
import json
import os
import re
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import ChatOptions
from g2t_fairseq.writers.chat.journal import Journal

_RETRIES = 4
_TOKENS = ("prompt_tokens", "completion_tokens")
_ROOM = 16  # times as many tokens after a cut-off answer, since a model may think before it writes
_USELESS = 12  # answers in a row, after which the endpoint counts as broken
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_LOCAL = re.compile(r"localhost|127(?:\.\d+){3}|::1")
Messages = list[dict[str, str]]


class Request(NamedTuple):
    """One question."""

    messages: Messages
    tokens: int  # the most that the answer should need
    seed: int | None = None  # with None, the likeliest answer is wanted


class Endpoint:
    """Threads may share one. `usage` counts its requests, tokens and unusable answers."""

    def __init__(self, model: str, options: ChatOptions) -> None:
        self._url, self.address, is_local = _checked_url(options.endpoint)
        try:
            import openai
        except ImportError:
            cause = 'a chat model needs an extra; install it with pip install ".[chat]"'
            raise InputError(cause) from None
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):  # the client would quote it in its error
            raise InputError("OPENAI_API_KEY has a character that no key has")
        self._client = openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",  # a local server asks for none
            timeout=options.timeout,
            max_retries=_RETRIES,
            # Neither a redirect nor a proxy may take the data anywhere but where the user said.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
        )
        self.model, self.journal, self.usage = model, Journal(), Counter[str]()
        self._pool, self._lock = ThreadPoolExecutor(options.jobs), threading.Lock()
        self._refused: set[str] = set()  # the optional parameters that this model does not take
        self._useless = 0

    def answers(self, requests: Sequence[Request]) -> list[str]:
        """An answer that was empty, refused or cut off is ""."""
        futures = [self._pool.submit(self._answer, request) for request in requests]
        try:
            wait(futures, return_when=FIRST_EXCEPTION)
        finally:  # what is under way has been paid for, so it is waited for and kept
            wait(started := [future for future in futures if not future.cancel()])
        return [future.result() for future in started]

    def _answer(self, request: Request) -> str:
        name = hashlib.sha256(json.dumps([self._url, self.model, *request]).encode()).hexdigest()
        if name in self.journal.answers:
            return self.journal.answers[name]
        text, reason = self._completion(request)
        if reason == "length":
            text, reason = self._completion(request._replace(tokens=_ROOM * request.tokens))
        text = _THOUGHTS.sub("", text).strip() if reason not in ("length", "content_filter") else ""
        with self._lock:
            self.usage["unusable"] += not text
            self._useless = 0 if text else self._useless + 1
            if self._useless >= _USELESS:
                cause = f"{_USELESS} answers in a row were empty, refused or cut off"
                raise InputError(cause, self.address)
        if text:
            self.journal.add(name, text)
        return text

    def _completion(self, request: Request) -> tuple[str, str]:
        import openai

        optional: dict[str, Any] = {"temperature": 0, "max_tokens": request.tokens}
        optional |= {} if request.seed is None else {"temperature": 0.8, "seed": request.seed}
        if "max_tokens" in self._refused:  # its newer name, which many local servers do not know
            optional["max_completion_tokens"] = _ROOM * request.tokens
        sent = {key: value for key, value in optional.items() if key not in self._refused}
        create: Any = self._client.chat.completions.create
        try:
            found = create(model=self.model, messages=request.messages, **sent)
            (choice, *_), usage = found.choices, found.usage
            text = "" if choice.message.refusal else (choice.message.content or "").strip()
            tokens = {key: int(getattr(usage, key, 0) or 0) for key in _TOKENS}
        except openai.APIError as error:
            if isinstance(error, openai.BadRequestError) and error.param in sent:
                self._refused.add(str(error.param))
                return self._completion(request)
            if error.code == "content_filter":
                return "", "content_filter"
            raise InputError(self._cause(error), self.address) from None
        except (AttributeError, TypeError, ValueError):
            cause = "the answer is no chat completion; an endpoint's address mostly ends in /v1"
            raise InputError(cause, self.address) from None
        with self._lock:
            self.usage.update(requests=1, **tokens)
        return self._without_key(text), str(choice.finish_reason)

    def _cause(self, error: Any) -> str:
        import openai

        if isinstance(error, openai.APITimeoutError):
            return f"no answer in {_RETRIES + 1} tries; a slow model needs a longer --timeout"
        if not (status := getattr(error, "status_code", None)):
            return "cannot be reached; is the server running?"
        if status in (401, 403):  # such a message may quote a part of the key
            return f"refuses the key, or the lack of one (HTTP {status}); set OPENAI_API_KEY"
        said = error.body.get("message", "") if isinstance(error.body, dict) else error.body or ""
        return f"HTTP {status} for the model {self.model}: {self._without_key(str(said)):.200}"

    def _without_key(self, text: str) -> str:
        """A short one is a placeholder such as "ollama", which a text may have by right."""
        return text.replace(self._key, "…") if len(self._key) > 8 else text


def _checked_url(given: str | None) -> tuple[str, str, bool]:
    """The URL, the same without any password or query, and whether it is on this machine."""
    url = (given or os.environ.get("OPENAI_BASE_URL", "")).strip()
    example = "such as http://127.0.0.1:11434/v1"
    if not url:
        raise InputError(f"a chat model needs --endpoint or OPENAI_BASE_URL, {example}")
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not url.isprintable() or " " in url:
        raise InputError(f"the endpoint must be a web address, {example}")
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return url, shown, bool(_LOCAL.fullmatch(parts.hostname or ""))
