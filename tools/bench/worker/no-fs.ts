// Stands in for Node's `fs` in the browser. Scalus names it, but uses it only for dumps that are turned off.
export {};
