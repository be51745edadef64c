import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.css';
import { nativeSelects } from './native-selects.js';

for (const select of nativeSelects()) new TomSelect(select);
