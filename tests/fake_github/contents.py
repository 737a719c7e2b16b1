"""The routes that read commits, trees and files."""

import base64
from collections.abc import Callable
from contextlib import suppress

import graphql
from aiohttp import web

from tests.fake_github.answers import Json, not_found
from tests.fake_github.repos import Repo

BLOB_TEXT_BYTES = 512_000
_SCHEMA = graphql.build_schema("""
    scalar GitObjectID
    interface GitObject { oid: GitObjectID! }
    type Blob implements GitObject {
        oid: GitObjectID! text: String byteSize: Int! isBinary: Boolean isTruncated: Boolean! }
    type Tree implements GitObject { oid: GitObjectID! }
    type Repository { object(expression: String, oid: GitObjectID): GitObject }
    type Query { repository(owner: String!, name: String!): Repository }
""")


class Contents:
    def __init__(self, visible: Callable[[web.Request, str], Repo], repos: dict[str, Repo]) -> None:
        self._visible = visible
        self._repos = repos
        #: A recursive listing of more entries is truncated.
        self.tree_entries = 100_000
        #: A GraphQL query for more files times out.
        self.blobs_per_query = 1_000

    def routes(self, repo: str) -> list[web.RouteDef]:
        return [
            web.post("/api/graphql", self._graph),
            web.get(repo + "/compare/{span}", self._compare),
            web.get(repo + "/contents/{path:.+}", self._file),
            web.get(repo + "/git/blobs/{sha}", self._blob),
            web.get(repo + "/git/commits/{sha}", self._commit),
            web.get(repo + "/git/trees/{sha}", self._tree),
            web.get(repo + "/tarball/{sha}", self._tarball),
            web.get("/download/{owner}/{name}/{sha}", self._download),
        ]

    def _repo(self, request: web.Request) -> Repo:
        return self._visible(request, "{owner}/{name}".format(**request.match_info))

    async def _graph(self, request: web.Request) -> web.Response:
        def repository(_info: object, owner: str, name: str) -> Json:
            try:
                repo = self._visible(request, f"{owner}/{name}")
            except web.HTTPNotFound:
                raise LookupError(f"Could not resolve to a Repository named '{name}'.") from None
            return {"object": lambda _info, expression: _object(repo, expression)}

        body = await request.json()
        if body["query"].count("object(") > self.blobs_per_query:
            timeout = {"message": "Something went wrong. This may be the result of a timeout."}
            return web.json_response({"data": None, "errors": [timeout]}, status=502)
        answer: Json = dict(
            graphql.graphql_sync(
                _SCHEMA, body["query"], {"repository": repository}, None, body.get("variables")
            ).formatted
        )
        for error in answer.get("errors", []):
            if error["message"].startswith("Could not resolve"):
                error["type"] = "NOT_FOUND"
        return web.json_response(answer)

    async def _compare(self, request: web.Request) -> web.Response:
        repo = self._repo(request)
        base, head = request.match_info["span"].split("...")
        fork = repo.merge_base(base, head)
        shas = repo.git("rev-list", "--reverse", f"{base}..{head}").decode().split()
        return web.json_response(
            {
                "merge_base_commit": repo.commit_json(fork),
                "commits": [repo.commit_json(sha) for sha in shas[-250:]],
                "files": repo.files(base, head)[:300],
            }
        )

    async def _file(self, request: web.Request) -> web.Response:
        data = self._repo(request).git("cat-file", "blob", f"main:{request.match_info['path']}")
        content = base64.encodebytes(data).decode()
        return web.json_response({"type": "file", "encoding": "base64", "content": content})

    async def _blob(self, request: web.Request) -> web.Response:
        data = self._repo(request).git("cat-file", "blob", request.match_info["sha"])
        return web.json_response({"content": base64.encodebytes(data).decode(), "size": len(data)})

    async def _commit(self, request: web.Request) -> web.Response:
        commit = self._repo(request).commit_json(request.match_info["sha"])
        return web.json_response(commit | commit["commit"])

    async def _tree(self, request: web.Request) -> web.Response:
        recursive = "recursive" in request.query
        rows = self._repo(request).entries(request.match_info["sha"], recursive)
        shown = rows[: self.tree_entries] if recursive else rows
        return web.json_response({"tree": shown, "truncated": len(shown) < len(rows)})

    async def _tarball(self, request: web.Request) -> web.Response:
        path = f"/download/{self._repo(request).full_name}/{request.match_info['sha']}"
        raise web.HTTPFound(request.url.with_path(path))

    async def _download(self, request: web.Request) -> web.Response:
        owner, name, sha = (request.match_info[key] for key in ("owner", "name", "sha"))
        if (repo := self._repos.get(f"{owner}/{name}")) is None:
            raise not_found()
        body = repo.git("archive", "--format=tar.gz", f"--prefix={owner}-{name}-{sha[:7]}/", sha)
        return web.Response(body=body, content_type="application/x-gzip")


def _object(repo: Repo, expression: str) -> Json | None:
    entry = None
    with suppress(web.HTTPNotFound):
        entry = repo.entry(*expression.split(":", 1))
    if entry is None or entry["type"] == "commit":
        return None
    if entry["type"] == "tree":
        return {"__typename": "Tree", "oid": entry["sha"]}
    data = repo.git("cat-file", "blob", entry["sha"])
    binary = b"\0" in data[:8000]
    return {
        "__typename": "Blob",
        "oid": entry["sha"],
        "byteSize": len(data),
        "isBinary": binary,
        "isTruncated": len(data) > BLOB_TEXT_BYTES,
        "text": None if binary else data[:BLOB_TEXT_BYTES].decode(errors="replace"),
    }
