// An element rather than a component: React then keeps the same node, and what is drawn in it, across updates.
export default <div ref={(node) => node && window.drawCard(node, props, callAction)} />;
