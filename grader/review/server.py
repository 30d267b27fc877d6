"""The review page's server. It listens on loopback only, and answers only under its token."""

import secrets
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from grader.errors import GraderError
from grader.grading.classroom import Classroom
from grader.review.pages import Form, NotFound, ReviewPages

_LARGEST_FORM = 2**22


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, classroom: Classroom, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.pages = ReviewPages(classroom)
        self.token = secrets.token_urlsafe(24)
        self.one_at_a_time = threading.Lock()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.token}/"


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer

    def do_GET(self) -> None:
        if (page := self._page()) is not None:
            self._answer(page, dict(parse_qsl(urlsplit(self.path).query)), save=False)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if (page := self._page()) is None:
            return
        if not length.isdecimal() or int(length) > _LARGEST_FORM:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            return
        body = self.rfile.read(int(length)).decode("ascii", "replace")
        self._answer(page, dict(parse_qsl(body, keep_blank_values=True)), save=True)

    def _page(self) -> str | None:
        """Return what follows the token, which no other site or user can guess, or else refuse."""
        token, _, page = urlsplit(self.path).path.removeprefix("/").partition("/")
        if secrets.compare_digest(token.encode(), self.server.token.encode()):
            return unquote(page)
        self.send_error(HTTPStatus.FORBIDDEN, explain="Use the address that the command printed")
        return None

    def _answer(self, page: str, form: Form, save: bool) -> None:
        pages = self.server.pages
        with self.server.one_at_a_time:
            try:
                if save:
                    self._send(HTTPStatus.SEE_OTHER, "", Location=pages.save(page, form))
                else:
                    self._send(HTTPStatus.OK, pages.show(page, form))
            except NotFound:
                self.send_error(HTTPStatus.NOT_FOUND)
            except (GraderError, OSError) as error:
                self._send(HTTPStatus.BAD_REQUEST, pages.problem(error))

    def _send(self, status: HTTPStatus, html: str, **headers: str) -> None:
        body = html.encode("utf-8", "replace")
        self.send_response(status)
        for name, value in {
            "Content-Type": "text/html; charset=utf-8",
            "Content-Length": str(len(body)),
            "Cache-Control": "no-cache",
            "Referrer-Policy": "no-referrer",  # A student's link must not carry the token away.
            "X-Frame-Options": "DENY",
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing: each line would hold the token."""
