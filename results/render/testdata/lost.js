// Lists what a reader would lose: text outside the window, figures broken over lines, and labels that overlap.
(() => {
  /** @type {string[]} */
  const lost = [];
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) {
    lost.push("the page scrolls sideways");
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    range.selectNodeContents(texts.currentNode);
    const text = texts.currentNode.textContent.trim();
    const lines = [...range.getClientRects()];
    if (text !== "" && lines.some(line => line.left < 0 || line.right > width)) {
      lost.push(`outside: ${text}`);
    }
    if (/^[0-9.]+$/.test(text) && lines.length > 1) {
      lost.push(`broken: ${text}`);
    }
  }

  const smallestLegible = 8;
  for (const drawing of document.querySelectorAll(".drawings svg")) {
    const labels = [...drawing.querySelectorAll("text")].filter(() => drawing.checkVisibility());
    const boxes = labels.map(label => label.getBoundingClientRect());
    boxes.forEach((a, i) => {
      if (a.height < smallestLegible) {
        lost.push(`too small: ${labels[i].textContent}`);
      }
      if (boxes.slice(0, i).some(b => a.top === b.top && a.left < b.right && b.left < a.right)) {
        lost.push(`overlaps: ${labels[i].textContent}`);
      }
    });
  }
  return lost;
})()
