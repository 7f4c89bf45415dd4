// The websocket to the conversation's room. It comes back by itself after the server has been away.

const RETRY = 1000; // ms
const NO_SUCH_CONVERSATION = 4404;

/** Returns `send(command)`. `onState` gets "lost", and "back" when that is over. */
export function connect(conversation, onMessage, onState) {
  let socket;
  let wasLost = false;
  const open = () => {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/c/${conversation}/live`);
    socket.onopen = () => wasLost && onState("back");
    socket.onmessage = ({ data }) => onMessage(JSON.parse(data));
    socket.onclose = ({ code }) => {
      if (code === NO_SUCH_CONVERSATION) return location.replace("/");
      wasLost = true;
      onState("lost");
      setTimeout(open, RETRY);
    };
  };
  open();
  return (command) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(command));
}
