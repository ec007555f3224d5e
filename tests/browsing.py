"""Steps that the tests in a browser share."""

from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from playwright.sync_api import expect

DESKTOP, PHONE = (1280, 720), (390, 700)


def resize(page, width, height):
    if page.viewport_size != (size := {"width": width, "height": height}):
        page.set_viewport_size(size)


def asked(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def go(page, address):
    page.goto(urljoin(page.url, address))


def link(**parameters):
    return f"/?{urlencode(parameters)}"


def spot(page, board, row, col):
    """Where a square is in the window, once its board has been scrolled into sight."""
    return page.locator(f"#{board} .board").evaluate(
        """(svg, [x, y]) => {
          svg.scrollIntoViewIfNeeded();
          const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
          return [point.x, point.y];
        }""",
        [col, row],
    )


def shows(page, board, position):
    expect(page.locator(f"#{board} .board")).to_have_attribute("data-position", position)


def says(page, headline):
    expect(page.locator("#verdict h1")).to_have_text(headline)


def hold_back(page, pattern):
    """Delay the replies to these requests until the function that this returns is called."""
    held, holding = [], [True]
    page.route(pattern, lambda route: held.append(route) if holding else route.continue_())

    def release():
        holding.clear()
        for route in held:
            route.continue_()
        page.unroute(pattern)  # while any route is set, the browser caches nothing

    return release


def drag(page, board, origin, target):
    page.mouse.move(*spot(page, board, *origin))
    page.mouse.down()
    page.mouse.move(*spot(page, board, *target), steps=2)
    page.mouse.up()


def marker(page):
    """Where the marker is on the page, once the picture is finished."""
    canvas = page.locator("canvas[aria-busy=false]:not([data-marker=''])")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    x, y = map(int, canvas.get_attribute("data-marker").split(","))
    box = canvas.bounding_box()
    return complex(box["x"] + x, box["y"] + y)


def middle(page):
    box = page.locator("canvas").bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def pixels(page, colour):
    """How many of the canvas's pixels have about the colour of this CSS variable."""
    marker(page)
    return page.locator("canvas").evaluate(
        """(canvas, name) => {
          const hex = getComputedStyle(canvas).getPropertyValue(name).trim();
          const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const near = (at) => wanted.every((value, n) => Math.abs(data[at + n] - value) < 12);
          return data.filter((alpha, at) => at % 4 === 3 && alpha > 99 && near(at - 3)).length;
        }""",
        colour,
    )


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def played(page, moves):
    """The heading, the list of moves and the address all count so many moves."""
    heading = f"After {moves} move{'s' * (moves != 1)}" if moves else "Start"
    expect(page.locator("#start h2")).to_have_text(heading)
    expect(page.locator("#steps button").nth(moves)).to_have_attribute("aria-current", "step")
    assert len(asked(page).get("moves", "").replace(".", " ").split()) == moves


def has_marks(page, left):
    expect(page.locator("#around-note")).to_contain_text(f"; {left} to go")
