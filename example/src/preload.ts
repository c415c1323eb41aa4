import { exposeBridge } from 'electron-dev-harness/preload';
import { channels } from './channelDefinitions';

exposeBridge(channels);
