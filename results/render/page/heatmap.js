// A heat map shows the value of the cell under the pointer.
function showValuesUnderPointer(figure) {
  const map = figure.querySelector(".map");
  const output = figure.querySelector("output");
  const { labels, unit, highIsBad, values } = JSON.parse(figure.querySelector("script").textContent);
  const rows = labels.length;
  const packed = atob(values);

  // Each value is a little-endian float of four bytes.
  function cellAt(row, column) {
    const start = 4 * (row * rows + column);
    const bytes = Uint8Array.from(packed.slice(start, start + 4), character => character.charCodeAt(0));
    return { row, column, value: new DataView(bytes.buffer).getFloat32(0, true) };
  }

  function isWorse(cell, other) {
    return highIsBad ? cell.value > other.value : cell.value < other.value;
  }

  // Where a pixel covers several cells, the worst of them is shown, so that no bad cell is out of reach.
  function worstCell(top, left, cellsPerPixel) {
    let worst = cellAt(top, left);
    for (let row = top; row < Math.min(rows, top + cellsPerPixel); row++) {
      for (let column = left; column < Math.min(rows, left + cellsPerPixel); column++) {
        const cell = cellAt(row, column);
        if (isWorse(cell, worst)) {
          worst = cell;
        }
      }
    }
    return worst;
  }

  function indexAt(pixel, pixels) {
    const index = Math.floor(pixel / pixels * rows);
    return Math.min(rows - 1, Math.max(0, index));
  }

  function describe(value) {
    if (isNaN(value)) {
      return "no value";
    }
    return `${Number(value.toPrecision(3))} ${unit}`;
  }

  map.addEventListener("mousemove", event => {
    const box = map.getBoundingClientRect();
    const top = indexAt(event.clientY - box.top, box.width);
    const left = indexAt(event.clientX - box.left, box.width);
    const cell = worstCell(top, left, Math.max(1, Math.ceil(rows / box.width)));
    output.textContent = `${labels[cell.row]} to ${labels[cell.column]}: ${describe(cell.value)}`;
  });
}

document.querySelectorAll(".heat").forEach(showValuesUnderPointer);
