/** A script for a renderer or a thread, as text, which no bundler of the app's can lose or rewrite. The build makes it. */
declare module '*?bundle' {
  const source: string;
  export default source;
}
