// Run by the build.
import { buildLibrary } from './library.ts';

buildLibrary();
