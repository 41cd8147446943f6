package dev.docket.simulation.agent;

import static org.springframework.asm.Opcodes.ACC_STATIC;
import static org.springframework.asm.Opcodes.ACONST_NULL;
import static org.springframework.asm.Opcodes.ALOAD;
import static org.springframework.asm.Opcodes.ASM9;
import static org.springframework.asm.Opcodes.CHECKCAST;
import static org.springframework.asm.Opcodes.INVOKESTATIC;
import static org.springframework.asm.Opcodes.INVOKEVIRTUAL;
import static org.springframework.asm.Opcodes.IRETURN;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Type;

/** Takes the place of a method's body until it is closed. */
public final class Stub implements AutoCloseable {
  private static final List<Stub> ALL = new ArrayList<>();

  private final int index = ALL.size();
  private final Class<?> type;
  private final String method;
  private final UnaryOperator<Object> body;
  private boolean closed;

  private Stub(Class<?> type, String method, UnaryOperator<Object> body) {
    this.type = type;
    this.method = method;
    this.body = body;
  }

  /**
   * Replaces a method that returns an object, a truth, an int or nothing.
   *
   * @param target the class's name, a dot and the method's name
   * @param body is given the first argument, if that is an object
   */
  public static Stub of(String target, UnaryOperator<Object> body) {
    int dot = target.lastIndexOf('.');
    String method = target.substring(dot + 1);
    Class<?> type;
    try {
      type = Class.forName(target.substring(0, dot), false, Stub.class.getClassLoader());
    } catch (ClassNotFoundException missing) {
      throw new IllegalArgumentException("There is no " + target, missing);
    }
    if (Arrays.stream(type.getDeclaredMethods()).noneMatch(own -> own.getName().equals(method))) {
      throw new IllegalArgumentException("There is no " + target);
    }
    var stub = new Stub(type, method, body);
    ALL.add(stub);
    Agent.retransform(type);
    return stub;
  }

  /** Is called by a replaced method. */
  public static Object run(Object argument, int index) {
    return ALL.get(index).body.apply(argument);
  }

  @Override
  public void close() {
    closed = true;
    Agent.retransform(type);
  }

  static ClassVisitor applyAll(String className, ClassVisitor next) {
    ClassVisitor chain = next;
    for (Stub stub : ALL) {
      if (!stub.closed && Type.getInternalName(stub.type).equals(className)) {
        chain = stub.new Rewriter(chain);
      }
    }
    return chain;
  }

  private final class Rewriter extends ClassVisitor {
    Rewriter(ClassVisitor next) {
      super(ASM9, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
      if (!name.equals(method)) {
        return code;
      }
      code.visitCode();
      if (descriptor.startsWith("(L")) {
        code.visitVarInsn(ALOAD, (access & ACC_STATIC) == 0 ? 1 : 0);
      } else {
        code.visitInsn(ACONST_NULL);
      }
      code.visitLdcInsn(index);
      String run = "(Ljava/lang/Object;I)Ljava/lang/Object;";
      code.visitMethodInsn(INVOKESTATIC, Type.getInternalName(Stub.class), "run", run, false);
      Type result = Type.getReturnType(descriptor);
      if (result.equals(Type.BOOLEAN_TYPE)) {
        code.visitTypeInsn(CHECKCAST, "java/lang/Boolean");
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/Boolean", "booleanValue", "()Z", false);
      } else if (result.equals(Type.INT_TYPE)) {
        code.visitTypeInsn(CHECKCAST, "java/lang/Integer");
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/Integer", "intValue", "()I", false);
      } else if (!result.equals(Type.VOID_TYPE)) {
        code.visitTypeInsn(CHECKCAST, result.getInternalName());
      }
      code.visitInsn(result.getOpcode(IRETURN));
      code.visitMaxs(2, Type.getArgumentsAndReturnSizes(descriptor) >> 2);
      code.visitEnd();
      return null;
    }
  }
}
