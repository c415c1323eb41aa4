/** A method for each route. In the package, the build writes this declaration from the table of routes. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- the build fills it in
export interface RouteMethods {}
