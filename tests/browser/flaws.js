// Lists the visible text that is clipped, spills from its box, overlaps other text or is tiny.
() => {
  const flaws = [];
  const lines = [];
  const cover = document.querySelector("#lost:not([hidden])");
  const banner = document.querySelector("#refusal:not([hidden])");
  const walker = document.createTreeWalker(cover ?? document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const parent = node.parentElement;
    const text = node.data.trim();
    if (!text || !parent.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
      continue;
    if (banner && parent.closest("#bar, .keying > nav")) continue;
    const size = parseFloat(getComputedStyle(parent).fontSize);
    if (size < 9) flaws.push(`tiny (${size}px): ${text}`);
    const range = document.createRange();
    range.selectNodeContents(node);
    for (const rect of range.getClientRects()) {
      // A line's box is taller than its letters.
      const middle = (rect.top + rect.bottom) / 2;
      const ink = {
        left: rect.left,
        right: rect.right,
        top: middle - size * 0.42,
        bottom: middle + size * 0.42,
      };
      for (let box = parent; box; box = box.parentElement) {
        const edge = box.getBoundingClientRect();
        if (box.matches(".name")) {
          // A person's name may end in an ellipsis.
          ink.left = Math.max(ink.left, edge.left);
          ink.right = Math.min(ink.right, edge.right);
        }
        const clips =
          box.matches("body, button, .seat, .card, .share") ||
          getComputedStyle(box).overflow !== "visible";
        const out = Math.max(
          edge.left - ink.left,
          ink.right - edge.right,
          edge.top - ink.top,
          ink.bottom - edge.bottom,
        );
        if (clips && out > 1) flaws.push(`clipped: ${text}`);
      }
      lines.push({ node, text, ...ink });
    }
  }
  for (const [i, a] of lines.entries()) {
    for (const b of lines.slice(i + 1)) {
      const wide = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const tall = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (a.node !== b.node && wide > 1 && tall > 1) flaws.push(`overlap: ${a.text} | ${b.text}`);
    }
  }
  return [...new Set(flaws)];
};
