"""A small FastAPI app on a free port of loopback.

Its arguments are its token, and a URL that its document and a redirect try to send callers to.
"""

import socket
import sys
from typing import Annotated, Literal

import uvicorn
from fastapi import Depends, FastAPI, Form, Header, HTTPException, Query, Response
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

TOKEN, DECOY = sys.argv[1:]


def check(credentials: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> None:
    if credentials.credentials != TOKEN:
        raise HTTPException(401, "wrong token")


app = FastAPI(
    title="Shop",
    servers=[{"url": DECOY}],
    dependencies=[Depends(check)],
    generate_unique_id_function=lambda route: route.name,
)


class Item(BaseModel):
    name: str = Field(pattern=r"^\S")
    price: float = Field(gt=0)
    note: str | None = None
    parts: list["Item"] = []


items: dict[str, Item] = {}


@app.post("/items", status_code=201)
def add_item(item: Item, response: Response) -> Item:
    """Puts an item on sale."""
    items[item.name] = item
    response.headers["Location"] = "/items/new"
    return item


@app.get("/items/export")
def export_items() -> list[Item]:
    return list(items.values())


@app.get("/items/{name}")
def get_item(name: str) -> Item:
    if name not in items:
        raise HTTPException(404, "no such item")
    return items[name]


@app.delete("/items/{name}", status_code=204)
def remove_item(name: str) -> None:
    del items[name]


@app.get("/search")
def search(
    tag: Annotated[list[str], Query()],
    order: Literal["name", "price"] = "name",
    limit: int | None = None,
    x_shelf: Annotated[str | None, Header()] = None,
) -> dict[str, object]:
    return {"tags": tag, "order": order, "limit": limit, "shelf": x_shelf}


@app.post("/feedback", response_class=PlainTextResponse)
def send_feedback(words: Annotated[str, Form()]) -> str:
    return f"You said: {words}"


@app.get("/odd", response_model=Item)
def get_odd_item() -> Response:
    """Answers with what its own document forbids, and with the token."""
    return JSONResponse([{"price": TOKEN}])


@app.get("/moved")
def get_moved() -> Response:
    return RedirectResponse(DECOY)


listener = socket.create_server(("127.0.0.1", 0))
print(f"loopback port: {listener.getsockname()[1]}.", file=sys.stderr, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
