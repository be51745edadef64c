import Choices from 'choices.js';
import 'choices.js/public/assets/styles/choices.css';
import { nativeSelects } from './native-selects.js';

for (const select of nativeSelects()) new Choices(select, { shouldSort: false });
