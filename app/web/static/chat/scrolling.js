// Keeps the newest line in sight, unless the reader has scrolled up. Chainlit only does so when a message is added.

const NEAR_END = 40; // px

let pane = null;
let isFollowing = true;

/** `node` is anything inside the list of messages. */
export function followFrom(node) {
  if (pane?.isConnected) return;
  pane = node.closest(".overflow-y-auto");
  let lastTop = 0;
  pane.addEventListener("scroll", () => {
    if (pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR_END) isFollowing = true;
    else if (pane.scrollTop < lastTop) isFollowing = false;
    lastTop = pane.scrollTop;
  });
  // Unfolding an old story must not send the reader to the end.
  pane.addEventListener("click", (click) => (isFollowing &&= !click.target.closest("summary, .edit")));
  new ResizeObserver(() => isFollowing && pane.querySelector(".turn") && pane.scrollTo(0, pane.scrollHeight)).observe(pane.firstChild);
}

export function followAgain() {
  isFollowing = true;
}
