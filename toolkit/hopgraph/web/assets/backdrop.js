// A picture that is too slow to draw in one frame. It is drawn off the screen in slices of time.
// Until it is done, the last finished picture is moved and stretched in its place.

const SLICE_MILLISECONDS = 10;
const REST_MILLISECONDS = 70; // drawing waits until a pan or a zoom has paused for this long

export class Backdrop {
  #whole = null; // the unzoomed picture, which fills in around the last one when zooming out
  #last = null;
  #wanted = "";
  #timer = null;

  /**
   * `draw(context, camera)` is a generator, which yields wherever it can be interrupted. The camera
   * is a copy of the viewport's zoom, offset and size from when the drawing was asked for.
   */
  constructor(viewport, draw) {
    Object.assign(this, { viewport, draw });
  }

  /** What is to be drawn has changed. */
  outdate() {
    this.#wanted = "";
    this.#whole = null;
    this.viewport.repaint();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#wanted = "";
    this.viewport.canvas.removeAttribute("aria-busy");
  }

  paint(context) {
    const { k, x, y, width, height, density, canvas } = this.viewport;
    const camera = { k, x, y, width, height, density };
    if (this.#wanted !== JSON.stringify(camera)) {
      this.stop();
      this.#wanted = JSON.stringify(camera);
      canvas.setAttribute("aria-busy", true);
      this.#timer = setTimeout(() => this.#begin(camera), this.#last ? REST_MILLISECONDS : 0);
    }
    for (const picture of new Set([this.#whole, this.#last])) {
      if (picture?.width !== width || picture.height !== height) continue;
      const by = k / picture.k;
      const box = [x - picture.x * by, y - picture.y * by, width * by, height * by];
      context.clearRect(...box);
      context.drawImage(picture.image, ...box);
    }
  }

  #begin(camera) {
    const { canvas } = this.viewport;
    const image = new OffscreenCanvas(canvas.width, canvas.height);
    const context = image.getContext("2d", { willReadFrequently: true });
    context.scale(camera.density, camera.density);
    const work = this.draw(context, camera);
    const slice = () => {
      const end = performance.now() + SLICE_MILLISECONDS;
      while (!work.next().done) {
        context.getImageData(0, 0, 1, 1); // forces the browser to draw now, within the slice
        if (performance.now() > end) return (this.#timer = setTimeout(slice));
      }
      this.#last = { ...camera, image: image.transferToImageBitmap() };
      if (camera.k === 1 && !camera.x && !camera.y) this.#whole = this.#last;
      canvas.setAttribute("aria-busy", false);
      this.viewport.repaint();
    };
    slice();
  }
}
