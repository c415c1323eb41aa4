// What runs inside the app may use these, since every supported Electron has them. Node 20 does not.
import 'core-js/actual/iterator/index.js';
import 'core-js/actual/map/group-by.js';
import 'core-js/actual/promise/with-resolvers.js';
